// The time and memory of every command that does not run in real time, and of each other interface,
// on a small input, one of the usual size, and one ten times that. Each is of whole processes.
#include <array>
#include <filesystem>
#include <fstream>
#include <map>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "io/base/shell_words.h"
#include "tests/bench/replay/command_cost.h"
#include "tests/bench/replay/synthetic_nmea.h"
#include "tests/bench/scaling/library_jobs.h"
#include "tests/bench/scaling/scaling_inputs.h"
#include "tests/support/files.h"

namespace afield {
namespace {

constexpr std::array kLengthsS{10, 300, 3000};

struct Job {
  const char* name;  // Null for one that only prepares another's input.
  const char* command;
};

// In order, since some read what others wrote. $S is the length in seconds.
constexpr Job kJobs[] = {
    {"gzip, as a baseline", "gzip -k dance.csv"},
    {"import, a table", "afield import dance.csv --axes opengl --level empty -o dance.mcap"},
    {"import, NMEA", "afield import walk.nmea --bot gun -o walk.mcap"},
    {"simulate", "afield simulate deathmatch --seed 25 --duration $S -o match.mcap"},
    {"replay", "afield replay match.mcap --check bits"},
    {"replay, NMEA", "afield replay walk.mcap --check bits"},
    {"info", "afield info match.mcap"},
    {"expect", "afield expect match.mcap -o draft.json"},
    {"recover", "afield recover match.mcap -o copy.mcap"},
    {"diff", "afield diff match.mcap copy.mcap"},
    {"export events", "afield export match.mcap events"},
    {"export samples", "afield export match.mcap samples"},
    {"export poses", "afield export match.mcap poses"},
    {"export state", "afield export match.mcap state --watch game.round"},
    {"export foxglove", "afield export match.mcap foxglove -o foxglove.mcap"},
    {"report", "afield report match.mcap -o match.html"},
    {"render, the end", "afield render match.mcap --at $((S - 1)) -o end.png"},
    {"cut, the second half", "afield cut match.mcap --from $((S / 2)) --fresh -o half.mcap"},
    {"shrink", "afield shrink match.mcap --expect late.json -o small.mcap"},
    {"sweep, 2 values", "afield sweep match.mcap --set weapons.shotgun.damage=3,5"},
    {"explore, 2 seeds", "afield explore match.mcap --seeds 1..2"},
    {"robustness", "afield robustness match.mcap --sensors rtk"},
    {"robustness --event", "afield robustness match.mcap --sensors rtk --event shot_hit"},
    {nullptr, "afield simulate stroll --level empty --sensors rtk --duration $S -o stroll.mcap"},
    {"calibrate north", "afield calibrate north stroll.mcap --tolerance-deg 90 -o rig.json"},
    {nullptr,
     "afield simulate deathmatch --duration 1 -o one.mcap && mkdir corpus && "
     "for i in $(seq $((S / 5))); do cp one.mcap corpus/$i.mcap; done"},
    {"replay, a folder", "afield replay corpus --json >shard.json"},
    {"merge", "afield merge shard.json"},
    {"level", "afield level town.geojson -o town.json 2>warnings.txt"},
    {"city", "afield city room.obj --up y --scale 1 --tile 0.15 -o city.json"},
    {"testing library", "$SELF testing match.mcap"},
    {"C API", "$SELF c match.mcap"},
    {"Python", R"py(python3 -c 'import afield; afield.Trace("match.mcap").poses("head")')py"},
    {nullptr, "afield import dance.csv --axes opengl --game 'python3 game.py' -o game.mcap"},
    {"--game", "afield replay game.mcap --game 'python3 game.py'"},
    {"xr replay", "afield xr replay dance.mcap -- afield_probe_app"},
};

constexpr std::string_view kGame = R"(
import afield
game = afield.Lockstep("trivial")
for tick in game:
    game.state["high"] = tick["poses"]["player1/head"]["position_m"][2] > 1.5
)";

void WriteInputs(const std::filesystem::path& folder, int seconds) {
  std::ofstream(folder / "dance.csv") << DanceTable(seconds);
  WriteSyntheticNmea(folder / "walk.nmea", seconds);
  std::ofstream(folder / "town.geojson") << TownMap(3 * seconds);
  std::ofstream(folder / "room.obj") << RoomMesh(std::max(4, seconds / 10));
  std::ofstream(folder / "game.py") << kGame;
  std::ofstream(folder / "late.json")
      << R"({"expect": [{"event": "shot_hit", "count": 0, "between_s": [)" << seconds / 2 << ", "
      << seconds << "]}]}";
}

void TimeJobs(const std::string& self) {
  std::map<int, ScratchFolder> folders;
  for (const int seconds : kLengthsS) {
    // In a process of its own, since a child's peak memory starts from its parent's.
    CostOfCommand({self, "inputs", folders[seconds].path(), Cat(seconds)});
  }
  absl::PrintF("%-22s %8s %8s %8s %6s %8s %8s\n", "job", "small_s", "usual_s", "x10_s", "ratio",
               "usual_MB", "x10_MB");
  for (const Job& job : kJobs) {
    std::vector<CommandCost> costs;
    for (const auto& [seconds, folder] : folders) {
      const std::vector<std::string> variables{
          "export", Cat("S=", seconds), Cat("SELF=", self),
          Cat("PYTHONPATH=", InBuildTree("python")),
          Cat("PATH=", InBuildTree(""), ":", InBuildTree("bin"), ":/usr/bin")};
      costs.push_back(CostOfCommand({"env", "-C", folder.path(), "sh", "-c",
                                     Cat(ShellCommand(variables), "; ", job.command)}));
    }
    if (job.name == nullptr) continue;
    absl::PrintF("%-22s %8.2f %8.2f %8.2f %6.1f %8.0f %8.0f\n", job.name, costs[0].cpu_s,
                 costs[1].cpu_s, costs[2].cpu_s, costs[2].cpu_s / costs[1].cpu_s, costs[1].peak_mb,
                 costs[2].peak_mb);
  }
}

}  // namespace
}  // namespace afield

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  if (argc == 1) {
    afield::TimeJobs(std::filesystem::canonical(words[0]));
  } else if (argc == 4) {
    afield::WriteInputs(words[2], std::stoi(words[3]));
  } else {
    return (words[1] == "c" ? afield::PlayThroughC : afield::PlayInTestWorld)(words.at(2)) ? 0 : 1;
  }
}

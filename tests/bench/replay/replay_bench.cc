// How fast `afield replay` verifies a run, beside `afield info`, which only reads the same file;
// what a second job gains; and what seeking saves. Each figure is of whole processes.
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "io/trace/trace_reader.h"
#include "tests/bench/replay/command_cost.h"
#include "tests/support/files.h"

namespace afield {
namespace {

// Returns the replay's seconds of CPU.
double TimeReplay(const char* name, std::vector<std::string> make, const std::string& path) {
  make.insert(make.end(), {"-o", path});
  CostOfAfield(make);
  const CommandCost read = CostOfAfield({"info", path});
  const CommandCost replay = CostOfAfield({"replay", path, "--check", "bits"}, 3);
  const TraceReader trace = TraceReader::Open(path).value();
  const double length_s = trace.header().rate.StartOf(trace.Survey().ticks).seconds();
  absl::PrintF("%-24s %8.0f %8.2f %9.2f %11.0f %9.1f\n", name, length_s, read.cpu_s, replay.cpu_s,
               length_s / replay.cpu_s, replay.peak_mb);
  return replay.cpu_s;
}

void TimeJobs(const std::string& trace) {
  constexpr int kCopies = 8;
  const ScratchFolder corpus;
  for (int i = 0; i < kCopies; ++i) {
    std::filesystem::copy_file(trace, corpus.Path(absl::StrCat(i, ".mcap")));
  }
  const double one_s = CostOfAfield({"replay", corpus.path(), "--jobs", "1"}, 3).wall_s;
  const double two_s = CostOfAfield({"replay", corpus.path(), "--jobs", "2"}, 3).wall_s;
  absl::PrintF(
      "%d deathmatches: %.2f s with one job, %.2f s with two, which is %.2f times as fast\n",
      kCopies, one_s, two_s, one_s / two_s);
}

void TimeSweep() {
  constexpr int kTraces = 20;
  const ScratchFolder corpus;
  for (int seed = 1; seed <= kTraces; ++seed) {
    CostOfAfield({"simulate", "deathmatch", "--duration", "90", "--seed", absl::StrCat(seed), "-o",
                  corpus.Path(absl::StrCat(seed, ".mcap"))});
  }
  const double replay_s = CostOfAfield({"replay", corpus.path()}).cpu_s;
  const double sweep_s =
      CostOfAfield({"sweep", corpus.path(), "--set", "weapons.shotgun.damage=2,3,4,5,6"}).cpu_s;
  absl::PrintF(
      "%d deathmatches of 90 s: %.2f s of CPU to replay, and %.2f s to sweep over five values\n",
      kTraces, replay_s, sweep_s);
}

void TimeSeek(const std::string& hour, double whole_s) {
  const double seek_s = CostOfAfield({"replay", hour, "--from", "3599"}, 20).cpu_s;
  const double start_s = CostOfAfield({"--version"}, 20).cpu_s;
  absl::PrintF(
      "The last second of the hour: %.1f ms, or %.2f%% of the whole; --version takes %.1f ms\n",
      1e3 * seek_s, 100 * seek_s / whole_s, 1e3 * start_s);
}

void TimeReplays() {
  const ScratchFolder folder;
  absl::PrintF("%-24s %8s %8s %9s %11s %9s\n", "run", "length_s", "read_s", "replay_s",
               "x_real_time", "replay_MB");
  if (HasRealData()) {
    TimeReplay("real walk, bot's gun",
               {"import", RealData("walks/belval_crosscall_phone.nmea"), "--bot", "gun"},
               folder.Path("walk.mcap"));
  } else {
    absl::PrintF("The real walk is left out: set AFIELD_DATA to its folder.\n");
  }
  const std::string hour = folder.Path("hour.mcap");
  const std::string match = folder.Path("match.mcap");
  const double hour_s =
      TimeReplay("synthetic stroll", {"simulate", "stroll", "--duration", "3600"}, hour);
  TimeReplay("synthetic deathmatch", {"simulate", "deathmatch", "--duration", "600"}, match);
  TimeJobs(match);
  TimeSweep();
  TimeSeek(hour, hour_s);
}

}  // namespace
}  // namespace afield

int main() { afield::TimeReplays(); }

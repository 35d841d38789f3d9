#include <array>

#include "harness/cli/subcommand.h"

namespace afield {

std::span<const SubcommandEntry> Subcommands() {
  static constexpr std::array kTable = {
      SubcommandEntry{"import", "Play recorded sensor logs through the game, and write a trace.",
                      "walk.nmea --bot gun -o walk.mcap", MakeImportCommand},
      SubcommandEntry{"simulate", "Play a synthetic scenario, and write a trace.",
                      "patrol --seed 7 --sensors gps -o patrol.mcap", MakeSimulateCommand},
      SubcommandEntry{"replay", "Simulate traces again from their inputs, and check the results.",
                      "traces --jobs 2 --junit results.xml", MakeReplayCommand},
      SubcommandEntry{"info", "Say what a trace holds.", "walk.mcap", MakeInfoCommand},
      SubcommandEntry{"export", "Write a trace's samples, poses, events or bodies as text.",
                      "walk.mcap poses --role head --format tum", MakeExportCommand, false},
      SubcommandEntry{"recover", "Make a good trace of what is left of a damaged one.",
                      "crashed.mcap -o recovered.mcap", MakeRecoverCommand},
  };
  return kTable;
}

}  // namespace afield

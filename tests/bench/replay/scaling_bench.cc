// How the time and memory of each command grow from one hour of a synthetic GPS log to ten.
#include <array>

#include "absl/strings/str_format.h"
#include "tests/bench/replay/command_cost.h"
#include "tests/bench/replay/synthetic_nmea.h"
#include "tests/support/files.h"

namespace afield {
namespace {

constexpr std::array kScaledCommands = {"import", "replay", "export poses", "export samples",
                                        "report"};

std::array<CommandCost, kScaledCommands.size()> CostsAt(int duration_s) {
  const ScratchFolder folder;
  const std::string log = folder.Path("walk.nmea");
  const std::string trace = folder.Path("walk.mcap");
  WriteSyntheticNmea(log, duration_s);
  return {CostOfAfield({"import", log, "--bot", "gun", "-o", trace}),
          CostOfAfield({"replay", trace, "--check", "bits"}),
          CostOfAfield({"export", trace, "poses"}), CostOfAfield({"export", trace, "samples"}),
          CostOfAfield({"report", trace, "-o", folder.Path("walk.html")})};
}

}  // namespace
}  // namespace afield

int main() {
  const auto hour = afield::CostsAt(3600);
  const auto ten = afield::CostsAt(36'000);
  absl::PrintF("%-15s %7s %7s %6s %7s %7s %6s\n", "command", "1h_s", "10h_s", "ratio", "1h_MB",
               "10h_MB", "ratio");
  for (size_t i = 0; i < hour.size(); ++i) {
    absl::PrintF("%-15s %7.2f %7.2f %6.2f %7.1f %7.1f %6.2f\n", afield::kScaledCommands.at(i),
                 hour.at(i).cpu_s, ten.at(i).cpu_s, ten.at(i).cpu_s / hour.at(i).cpu_s,
                 hour.at(i).peak_mb, ten.at(i).peak_mb, ten.at(i).peak_mb / hour.at(i).peak_mb);
  }
}

// Reading and decoding an NMEA log, beside gpsd's gpsdecode on the same file. gpsdecode also writes
// its reports as JSON, which cannot be turned off.
#include <algorithm>
#include <ctime>
#include <filesystem>
#include <span>

#include "absl/strings/str_format.h"
#include "io/formats/gnss/nmea_decoder.h"
#include "tests/bench/replay/command_cost.h"
#include "tests/bench/replay/synthetic_nmea.h"
#include "tests/support/files.h"

namespace afield {
namespace {

void CompareWithGpsdecode(const char* name, const std::string& path) {
  constexpr int kRuns = 5;
  double ours_s = 1e9;
  Readings fixes;
  for (int run = 0; run < kRuns; ++run) {
    fixes.clear();
    const std::clock_t start = std::clock();
    const std::unique_ptr<Decoder> decoder = MakeNmeaDecoder("log");
    if (!decoder->Feed(ContentsOf(path), fixes).ok() || !decoder->Finish(fixes).ok()) std::abort();
    ours_s = std::min(ours_s, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  // Its start-up is no part of decoding.
  const double theirs_s =
      CostOfCommand({"gpsdecode"}, kRuns, path).cpu_s - CostOfCommand({"gpsdecode"}, kRuns).cpu_s;
  absl::PrintF("%-16s %7.1f %8d %10.1f %13.1f %7.1f\n", name,
               static_cast<double>(std::filesystem::file_size(path)) / 1e6, fixes.size(),
               1e3 * ours_s, 1e3 * theirs_s, theirs_s / ours_s);
}

}  // namespace
}  // namespace afield

// Any arguments are more logs to compare on.
int main(int argc, char** argv) {
  absl::PrintF("%-16s %7s %8s %10s %13s %7s\n", "log", "MB", "fixes", "afield_ms", "gpsdecode_ms",
               "ratio");
  if (afield::HasRealData()) {
    afield::CompareWithGpsdecode("real walk",
                                 afield::RealData("walks/belval_crosscall_phone.nmea"));
  }
  for (const char* log : std::span(argv, argv + argc).subspan(1)) {
    afield::CompareWithGpsdecode(log, log);
  }
  const afield::ScratchFolder folder;
  afield::WriteSyntheticNmea(folder.Path("walk.nmea"), 600);
  afield::CompareWithGpsdecode("synthetic", folder.Path("walk.nmea"));
}

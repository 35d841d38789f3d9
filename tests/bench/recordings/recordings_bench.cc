// Imports synthetic receivers' logs of 20,000 fixes, with no simulation. An import reads its file
// twice. Bytes are those of the unpacked log.
#include <benchmark/benchmark.h>

#include "absl/strings/str_format.h"
#include "io/import/import.h"
#include "io/import/import_source.h"
#include "tests/io/formats/binary_logs.h"
#include "tests/support/files.h"

namespace afield {
namespace {

constexpr int kFixes = 20'000;

std::string UbxLog() {
  std::string log;
  for (int i = 0; i < kFixes; ++i) {
    log += Ubx(1, 7,
               LittleBytes(92).At(0, 1000 * i).At(20, 0x103, 200'000'000, 100'000'000 + 125 * i));
  }
  return log;
}

std::string FitLog() {
  std::string records = FitRecordDefinition();
  for (int i = 0; i < kFixes; ++i) records += FitRecord(i, 150 * i);
  return Fit(records);
}

std::string RtklibLog() {
  std::string log = "% GPST latitude(deg) longitude(deg) height(m) Q ns sdn(m)\n";
  for (int i = 0; i < kFixes; ++i) {
    absl::StrAppendFormat(&log,
                          "2303 %10.3f %14.9f   20.000000000    60.0000   1  11   0.0100   0.0100  "
                          " 0.0200   0.0000   0.0000   0.0000   1.00    9.9\n",
                          i, 10 + 1.25e-5 * i);
  }
  return log;
}

void ImportLog(benchmark::State& state, std::string (*make)(), const char* filter) {
  const ScratchFolder folder;
  const std::string log = make();
  const std::string path = folder.Write("log", filter != nullptr ? Compressed(log, filter) : log);
  for ([[maybe_unused]] auto round : state) {
    const Import import = OpenImport({{path}}, {}, [](std::string_view) {}).value();
    std::vector<Sample> samples;
    for (Time until; import.source->has_more(); until = until + Seconds(100)) {
      samples.clear();
      if (!dynamic_cast<ImportSource&>(*import.source).Poll(until, samples).ok()) std::abort();
    }
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(log));
  state.SetItemsProcessed(state.iterations() * kFixes);
}
BENCHMARK_CAPTURE(ImportLog, ubx, UbxLog, nullptr)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ImportLog, ubx_gzip, UbxLog, "gzip")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ImportLog, fit, FitLog, nullptr)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ImportLog, rtklib, RtklibLog, nullptr)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace afield

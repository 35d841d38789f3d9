// Decodes and imports synthetic recordings, with no simulation. The baseline splits the same text
// at its commas and line ends. Peak memory is that of the process, so it shows any growth with
// length.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "io/formats/gnss/nmea_decoder.h"
#include "io/formats/table/table_decoder.h"
#include "io/import/import.h"
#include "io/import/import_source.h"
#include "tests/bench/replay/synthetic_nmea.h"
#include "tests/support/files.h"

namespace afield {
namespace {

void WriteSyntheticTum(const std::string& path, int duration_s) {
  std::ofstream file(path);
  for (int i = 0; i < duration_s * 100; ++i) {
    const double t = 0.01 * i;
    file << absl::StrFormat("%.4f %.4f %.4f 1.7 0 0 %.4f %.4f\n", t, std::cos(t), std::sin(t),
                            std::sin(t / 2), std::cos(t / 2));
  }
}

std::string NmeaLog() {
  const ScratchFolder folder;
  WriteSyntheticNmea(folder.Path("a"), 300);
  return ContentsOf(folder.Path("a"));
}

void SplitOnly(benchmark::State& state) {
  const std::string log = NmeaLog();
  for ([[maybe_unused]] auto round : state) {
    for (absl::string_view field : absl::StrSplit(log, absl::ByAnyChar(",\n"))) {
      benchmark::DoNotOptimize(field);
    }
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(log.size()));
}
BENCHMARK(SplitOnly)->Unit(benchmark::kMillisecond);

void DecodeNmea(benchmark::State& state) {
  const std::string log = NmeaLog();
  Readings readings;
  for ([[maybe_unused]] auto round : state) {
    readings.clear();
    MakeNmeaDecoder("log")->Feed(log, readings).IgnoreError();
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(log.size()));
  state.counters["fixes"] = static_cast<double>(readings.size());
}
BENCHMARK(DecodeNmea)->Unit(benchmark::kMillisecond);

// A headset's log, with a header and the digits that a float prints.
void WriteSyntheticCsv(const std::string& path, int duration_s) {
  std::ofstream file(path);
  file << "time,head_x,head_y,head_z,head_qx,head_qy,head_qz,head_qw\n";
  for (int i = 0; i < duration_s * 100; ++i) {
    const double t = 0.01 * i;
    file << absl::StrFormat("%.3f,%.7f,%.7f,%.7f,%.7f,%.7f,%.7f,%.7f\n", 1.7e9 + t, std::cos(t),
                            std::sin(t), 1.7 + 0.02 * std::sin(9 * t), 0.01, -0.01, std::sin(t / 2),
                            std::cos(t / 2));
  }
}

void DecodeTable(benchmark::State& state, void (*write)(const std::string&, int duration_s)) {
  constexpr size_t kBlock = 32 << 10;
  const ScratchFolder folder;
  write(folder.Path("a"), 1000);
  const std::string table = ContentsOf(folder.Path("a"));
  Readings readings;
  for ([[maybe_unused]] auto round : state) {
    const std::unique_ptr<Decoder> decoder = MakeTableDecoder("table");
    for (size_t at = 0; at < table.size(); at += kBlock) {
      readings.clear();
      if (!decoder->Feed(std::string_view(table).substr(at, kBlock), readings).ok()) std::abort();
    }
  }
  state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(table.size()));
}
BENCHMARK_CAPTURE(DecodeTable, tum, WriteSyntheticTum)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(DecodeTable, csv, WriteSyntheticCsv)->Unit(benchmark::kMillisecond);

void ImportFile(benchmark::State& state, void (*write)(const std::string&, int duration_s)) {
  const ScratchFolder folder;
  write(folder.Path("a"), static_cast<int>(state.range(0)));
  const auto bytes = static_cast<int64_t>(std::filesystem::file_size(folder.Path("a")));
  size_t count = 0;
  for ([[maybe_unused]] auto round : state) {
    const Import import = OpenImport({{folder.Path("a")}}, {}, [](std::string_view) {}).value();
    auto& source = dynamic_cast<ImportSource&>(*import.source);
    std::vector<Sample> samples;
    count = 0;
    for (Time until; source.has_more(); until = until + Seconds(1)) {
      samples.clear();
      if (!source.Poll(until, samples).ok()) std::abort();
      count += samples.size();
    }
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.SetBytesProcessed(state.iterations() * bytes);
  state.counters["samples"] = static_cast<double>(count);
  state.counters["peak_mb"] = static_cast<double>(usage.ru_maxrss) / 1024;
}
BENCHMARK_CAPTURE(ImportFile, nmea, WriteSyntheticNmea)
    ->Arg(300)
    ->Arg(10'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ImportFile, csv, WriteSyntheticCsv)->Arg(5'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ImportFile, tum, WriteSyntheticTum)
    ->Arg(100)
    ->Arg(5'000)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace afield

// Decodes and imports synthetic recordings, with no simulation. The baseline splits the same text
// at its commas and line ends. Peak memory is that of the process, so it shows any growth with
// length.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <cmath>
#include <fstream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "io/formats/nmea_decoder.h"
#include "io/import/import.h"
#include "io/import/import_source.h"
#include "tests/support/files.h"

namespace afield {
namespace {

std::string WithChecksum(const std::string& body) {
  unsigned sum = 0;
  for (const char c : body) sum ^= static_cast<unsigned char>(c);
  return absl::StrFormat("$%s*%02X\r\n", body, sum);
}

// At 10 Hz, with the satellite lists that make up most of a real log.
std::string NmeaEpoch(int64_t i) {
  const std::string time =
      absl::StrFormat("%02d%02d%02d.%d0", i / 36000 % 24, i / 600 % 60, i / 10 % 60, i % 10);
  const std::string place =
      absl::StrFormat("49%09.6f,N,005%09.6f,E", 30 + std::sin(1e-4 * static_cast<double>(i)), 56.9);
  std::string text = WithChecksum("GPRMC," + time + ",A," + place + ",2.7,87.0,010124,,,A") +
                     WithChecksum("GPGGA," + time + "," + place + ",1,09,0.7,299.0,M,48.0,M,,") +
                     WithChecksum("GPGSA,A,3,02,05,12,15,24,,,,,,,,1.7,0.9,1.4");
  for (int page = 0; page < 4; ++page) {
    text += WithChecksum("GPGSV,4,1,16,01,10,100,30,02,20,200,35,03,30,300,40,04,40,040,45");
  }
  return text;
}

std::string TumRow(int64_t i) {
  const double t = 0.01 * static_cast<double>(i);
  return absl::StrFormat("%.4f %.4f %.4f 1.7 0 0 %.4f %.4f\n", t, std::cos(t), std::sin(t),
                         std::sin(t / 2), std::cos(t / 2));
}

std::string NmeaLog() {
  std::string log;
  for (int i = 0; i < 3000; ++i) log += NmeaEpoch(i);
  return log;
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

void ImportFile(benchmark::State& state, std::string (*row)(int64_t)) {
  const ScratchFolder folder;
  std::ofstream file(folder.Path("a"));
  for (int64_t i = 0; i < state.range(0); ++i) file << row(i);
  const int64_t bytes = file.tellp();
  file.close();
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
BENCHMARK_CAPTURE(ImportFile, nmea, NmeaEpoch)
    ->Arg(3'000)
    ->Arg(100'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(ImportFile, tum, TumRow)
    ->Arg(10'000)
    ->Arg(500'000)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace afield

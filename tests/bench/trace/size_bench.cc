// The size of the trace of every real recording, in level `empty`, against its budget: the gzip of
// its source, 20 kB, and 0.3 kB for each second. Then how fast head and hands at 90 Hz import.
// With $AFIELD_BASELINE naming another build of afield, that one's figures stand beside these.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "absl/strings/str_format.h"
#include "io/trace/trace_reader.h"
#include "tests/bench/replay/command_cost.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using Words = std::vector<std::string>;

// Each is a file or folder, and the options that it needs.
std::vector<Words> RealRecordings() {
  std::vector<Words> all;
  const auto add = [&](const char* folder, const char* suffix, const Words& options = {}) {
    for (const std::string& path : FilesIn(RealData(folder), suffix)) {
      // These two never get a fix, and are refused.
      if (path.ends_with("geko201.log") || path.ends_with("lea-5q.log")) continue;
      all.push_back({path});
      all.back().insert(all.back().end(), options.begin(), options.end());
    }
  };
  add("gps_imu/rtk_walk", ".ubx");
  add("gps_imu/rtk_walk", ".pos");
  add("gps_imu/rtk_walk", ".csv",
      {"--columns", "t[s],ax[g],ay[g],az[g],gx[rad/s],gy[rad/s],gz[rad/s],_,_,_,_"});
  all.push_back({RealData("gps_imu/sensorlogger_galaxy_a5")});
  add("gpx", "jezero.gpx");
  add("gpx", "Mojstrovka.gpx", {"--rate", "1"});
  add("imu", ".csv");
  add("mocap_head", ".txt");
  add("nmea", ".log");
  add("poses", ".txt");
  add("steps", ".csv", {"--body-axes", "rfu"});
  add("vr", ".csv", {"--axes", "unity"});
  add("vrpn", ".vrpn");
  add("walks", ".nmea");
  return all;
}

double GzipBytes(const std::string& path) {
  double bytes = 0;
  for (const auto& file : std::filesystem::is_directory(path) ? FilesIn(path, "") : Words{path}) {
    const ScratchFolder folder;
    CostOfCommand({"gzip", "-9", "-n", folder.Write("a", ContentsOf(file))});
    bytes += static_cast<double>(std::filesystem::file_size(folder.Path("a.gz")));
  }
  return bytes;
}

struct Figures {
  double length_s = 0;
  double bytes = 0;
  double import_s = 0;
  double replay_s = 0;
};

// With no program, it is this build's.
Figures ImportAndReplay(const char* program, Words import, int runs) {
  const auto cpu_s = [program](Words words, int count) {
    if (program == nullptr) return CostOfAfield(words, count).cpu_s;
    words.insert(words.begin(), program);
    return CostOfCommand(words, count).cpu_s;
  };
  const ScratchFolder folder;
  const std::string path = folder.Path("a.mcap");
  import.insert(import.begin(), "import");
  import.insert(import.end(), {"--level", "empty", "-o", path});
  const double import_s = cpu_s(import, runs);
  const TraceReader trace = TraceReader::Open(path).value();
  return {trace.header().rate.StartOf(trace.Survey().ticks).seconds(),
          static_cast<double>(trace.size_bytes()), import_s, cpu_s({"replay", path}, 3)};
}

// Returns how many are over their budget.
int MeasureSizes(const char* baseline) {
  absl::PrintF("%-34s %7s %9s %9s %6s %9s%s\n", "recording", "seconds", "bytes", "budget", "share",
               "replay_ms", baseline != nullptr ? "  baseline: bytes replay_ms" : "");
  int over = 0;
  for (const Words& recording : RealRecordings()) {
    const Figures now = ImportAndReplay(nullptr, recording, 1);
    const double budget = GzipBytes(recording[0]) + 20'000 + 300 * now.length_s;
    over += now.bytes > budget ? 1 : 0;
    absl::PrintF("%-34.34s %7.0f %9.0f %9.0f %6.2f %9.1f",
                 std::filesystem::path(recording[0]).filename().string(), now.length_s, now.bytes,
                 budget, now.bytes / budget, 1e3 * now.replay_s);
    if (baseline != nullptr) {
      const Figures then = ImportAndReplay(baseline, recording, 1);
      absl::PrintF(" %16.0f %9.1f", then.bytes, 1e3 * then.replay_s);
    }
    absl::PrintF("\n");
  }
  absl::PrintF("%d are over their budget.\n", over);
  return over;
}

void WriteSyntheticHeadAndHands(const std::string& path, int duration_s) {
  std::ofstream file(path);
  file << "t";
  for (const char* device : {"head", "left", "right"}) {
    for (const char* field : {"x", "y", "z", "qx", "qy", "qz", "qw"}) {
      file << "," << device << "_" << field;
    }
  }
  for (int row = 0; row < 90 * duration_s; ++row) {
    const double t = row / 90.0;
    file << absl::StrFormat("\n%.4f", t);
    for (const double pace : {0.7, 3.1, 4.3}) {
      const double turn = 0.4 * std::sin(pace * t);
      file << absl::StrFormat(",%.4f,%.4f,%.4f,%.4f,%.4f,%.4f,%.4f", 0.3 * std::sin(pace * t),
                              1.7 - pace / 9 + 0.02 * std::sin(2 * pace * t),
                              0.3 * std::cos(pace * t), 0.28 * std::sin(turn),
                              0.96 * std::sin(turn), 0.0, std::cos(turn));
    }
  }
  file << "\n";
}

void TimeImport(const char* name, const std::string& path, const char* baseline) {
  const Words import{path, "--axes", "unity"};
  const Figures now = ImportAndReplay(nullptr, import, 3);
  absl::PrintF("Importing %s: %.0f times real time", name, now.length_s / now.import_s);
  if (baseline != nullptr) {
    absl::PrintF(" (baseline %.0f)", now.length_s / ImportAndReplay(baseline, import, 3).import_s);
  }
  absl::PrintF("\n");
}

int Measure() {
  const char* baseline = std::getenv("AFIELD_BASELINE");
  const ScratchFolder folder;
  WriteSyntheticHeadAndHands(folder.Path("vr.csv"), 900);
  TimeImport("15 synthetic minutes of head and hands", folder.Path("vr.csv"), baseline);
  if (!HasRealData()) {
    absl::PrintF("The real recordings are left out: set AFIELD_DATA to their folder.\n");
    return 0;
  }
  TimeImport("90 real seconds of head and hands", RealData("vr/beatsaber_2.csv"), baseline);
  return MeasureSizes(baseline) == 0 ? 0 : 1;
}

}  // namespace
}  // namespace afield

int main() { return afield::Measure(); }

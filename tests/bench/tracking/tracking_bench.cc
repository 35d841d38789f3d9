// Prints the tracker's accuracy on real recordings, and what a tick of it costs.
#include <algorithm>
#include <cstdio>
#include <ctime>

#include "tests/core/tracking/scores.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/files.h"

namespace afield {
namespace {

void PrintWalk(const char* name, const std::string& path, int every) {
  const RecordedSamples walk = LoadRecording(path);
  for (const bool doppler : {true, false}) {
    const WalkScore score = ScoreThinnedWalk(walk, every, doppler);
    std::printf("  %-14s 1 in %d  %-14s %7.3f m %7.3f m %6.2f %10.2f %8.1f m/s\n", name, every,
                doppler ? "as recorded" : "positions only", score.error_m.ours, score.error_m.held,
                score.error_m.ratio(), score.median_error_m.ratio(), score.top_speed_mps);
  }
}

void PrintWalks() {
  std::printf("Mean error at withheld fixes %21s %9s %6s %10s %12s\n", "ours", "holding", "ratio",
              "of medians", "top speed");
  PrintWalk("RTK walk", "gps_imu/rtk_walk/gnss_1730.ubx", 4);
  PrintWalk("phone walk", "walks/belval_crosscall_phone.nmea", 2);
  PrintWalk("phone walk", "walks/belval_crosscall_phone.nmea", 5);
  PrintWalk("logger walk", "walks/belval_logger_may.nmea", 2);
  PrintWalk("second phone", "gps_imu/sensorlogger_galaxy_a5", 2);
}

void PrintPrediction(const char* name, const RecordedSamples& poses, const Role& role) {
  std::printf("  %-12s %-5s", name, role.part.c_str());
  for (const int every : {1, 3}) {
    const auto [position, orientation] = ScorePrediction(poses, role, Milliseconds(40), every);
    std::printf(" | %5.1f mm %5.2f %5.2f deg %5.2f", 1000 * position.ours, position.ratio(),
                Degrees(orientation.ours), orientation.ratio());
  }
  std::printf("\n");
}

void PrintPredictions() {
  std::printf("\nMean error 40 ms ahead, and its ratio to that of no prediction\n");
  std::printf("  %-18s | %-30s | %s\n", "", "every sample", "one sample in three");
  for (const std::string name : {"beatsaber_1", "beatsaber_2"}) {
    const RecordedSamples poses = LoadRecording("vr/" + name + ".csv", {.axes = "unity"});
    for (const char* part : {"head", "gun", "hand"})
      PrintPrediction(name.c_str(), poses, {1, part});
  }
  for (const std::string name : {"tum_fr1_xyz", "tum_fr2_desk"}) {
    PrintPrediction(name.c_str(), LoadRecording("poses/" + name + ".txt"), kHead);
  }
}

struct SyntheticStream {
  Role role;
  int every_ticks;
  Payload (*payload)(double t_s);
};

Payload WalkingFix(double t_s) {
  return GnssFix{
      .lat_deg = 49.5 + 1.2e-5 * t_s, .lon_deg = 5.9, .speed_mps = 1.33, .course_rad = 0};
}

Payload SwingingPose(double t_s) {
  return PoseSample{{Sin(t_s), Cos(2 * t_s), 1.5}, Quat::FromYawPitchRoll(Sin(3 * t_s), Cos(t_s))};
}

// CPU time, the least of five runs.
void PrintCost(const char* name, const std::vector<SyntheticStream>& streams) {
  constexpr Tick kTicks = 60'000;
  const Level level;
  std::vector<std::vector<Sample>> ticks(kTicks);
  for (StreamId id = 0; id < streams.size(); ++id) {
    ticks[0].push_back({id, {}, {}, StreamDeclaration{"synthetic", streams[id].role}});
    for (Tick tick = 0; tick < kTicks; tick += streams[id].every_ticks) {
      const Time time = level.rate.StartOf(tick);
      ticks[static_cast<size_t>(tick)].push_back(
          {id, time, time, streams[id].payload(time.seconds())});
    }
  }
  const Vocabulary vocabulary;
  const Value no_rig;
  double update_ns = 1e9;
  double query_ns = 1e9;
  const auto ns_each = [](std::clock_t start) {
    return static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC / kTicks;
  };
  for (int round = 0; round < 5; ++round) {
    Tracker tracker(ValueReader(no_rig, "rig"), level, vocabulary, [](Vec3) { return 0.0; });
    std::clock_t start = std::clock();
    for (Tick tick = 0; tick < kTicks; ++tick) {
      tracker.Update(ticks[static_cast<size_t>(tick)], level.rate.EndOf(tick));
    }
    update_ns = std::min(update_ns, ns_each(start));
    start = std::clock();
    for (Tick tick = 0; tick < kTicks; ++tick) tracker.PoseAt(kGun, level.rate.StartOf(kTicks));
    query_ns = std::min(query_ns, ns_each(start));
  }
  std::printf("  %-34s %6.0f ns %8.0f ns\n", name, update_ns, query_ns);
}

void PrintCosts() {
  std::printf("CPU time, on synthetic streams %15s %11s\n", "a tick", "PoseAt(now)");
  PrintCost("a gun at 1 Hz (the baseline)", {{kGun, 120, SwingingPose}});
  PrintCost("GNSS at 1 Hz, a gun at 30 Hz", {{kHead, 120, WalkingFix}, {kGun, 4, SwingingPose}});
  PrintCost("a head and a gun at 120 Hz", {{kHead, 1, SwingingPose}, {kGun, 1, SwingingPose}});
  std::printf("\n");
}

}  // namespace
}  // namespace afield

int main() {
  afield::PrintCosts();
  if (!afield::HasRealData()) {
    std::printf("No real data: set AFIELD_DATA to its folder for the accuracy figures.\n");
    return 0;
  }
  afield::PrintWalks();
  afield::PrintPredictions();
  return 0;
}

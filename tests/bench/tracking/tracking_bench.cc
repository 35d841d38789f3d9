// Prints the tracker's accuracy on real recordings, and what a tick of it costs.
#include <algorithm>
#include <cstdio>
#include <ctime>

#include "tests/core/tracking/scores.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/core/tracking/walk_scores.h"
#include "tests/support/files.h"

namespace afield {
namespace {

void PrintWalk(const char* name, const RecordedSamples& recording, WalkOptions options) {
  for (const bool doppler : {true, false}) {
    options.doppler = doppler;
    const PlayedWalk walk = PlayWalk(recording, options);
    const auto [mean_m, p95_m] = ScoreWithheld(walk);
    std::printf("  %-16s 1 in %d  %-14s %6.2f m %6.2f m %6.2f %6.2f m %6.1f m/s\n", name,
                options.every, doppler ? "as recorded" : "positions only", mean_m.ours, mean_m.held,
                mean_m.ratio(), p95_m.ours, walk.Range(&PlayedWalk::Point::speed_mps).second);
  }
}

void PrintWalks() {
  const RecordedSamples rtk = RtkWalk();
  const RecordedSamples phone = SensorLoggerWalk();
  const RecordedSamples long_walk = LoadRecording("walks/belval_crosscall_phone.nmea");
  const RecordedSamples logger = LoadRecording("walks/belval_logger_may.nmea");
  std::printf("Error at withheld fixes %26s %8s %6s %8s %10s\n", "mean", "holding", "ratio", "p95",
              "top speed");
  PrintWalk("RTK and IMU", rtk, {.every = 4});
  PrintWalk("RTK alone", rtk, {.every = 4, .imu = false});
  PrintWalk("phone and IMU", phone, {.every = 2});
  PrintWalk("phone alone", phone, {.every = 2, .imu = false});
  PrintWalk("second phone", long_walk, {.every = 2});
  PrintWalk("second phone", long_walk, {.every = 5});
  PrintWalk("logger", logger, {.every = 2});

  std::printf("\nWith every fix %24s %14s\n", "top speed", "re-entries");
  for (const auto& [name, recording] : {std::pair{"RTK", &rtk},
                                        {"phone", &phone},
                                        {"second phone", &long_walk},
                                        {"logger", &logger}}) {
    const PlayedWalk walk = PlayWalk(*recording);
    const Reentries reentries = CountReentries(walk);
    std::printf("  %-29s %4.1f m/s %4d, raw %d\n", name,
                walk.Range(&PlayedWalk::Point::speed_mps).second, reentries.ours, reentries.raw);
  }
  const auto [slowest, fastest] = PlayWalk(phone).Range(&PlayedWalk::Point::speed_mps, 200, 675);
  std::printf("  the phone, while it walks: %.2f to %.2f m/s\n", slowest, fastest);
}

void PrintOutages() {
  std::printf("\nMean error after an outage %14s %10s %8s\n", "ours", "reference", "sigma");
  const std::vector<Outage> outages = PlayOutages();
  for (const bool held_out : {false, true}) {
    Vec3 sums;
    int count = 0;
    for (const Outage& outage : outages) {
      if (outage.held_out != held_out) continue;
      sums += {outage.error_m, outage.reference_error_m, outage.at_end.position_sigma_m};
      ++count;
    }
    std::printf("  %2d %-29s %5.2f m %8.2f m %6.2f m\n", count,
                held_out ? "held out" : "that guided the design", sums.x / count, sums.y / count,
                sums.z / count);
  }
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
  for (const std::string name : {"beatsaber_1", "beatsaber_2"}) {
    const auto [ours, samples] =
        ScoreTipSpeeds(LoadRecording("vr/" + name + ".csv", {.axes = "unity"}), kGun);
    std::printf("  %-12s a blade's tip, 99th percentile: %.0f m/s, and %.0f by the samples\n",
                name.c_str(), ours, samples);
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
  afield::PrintOutages();
  afield::PrintPredictions();
  return 0;
}

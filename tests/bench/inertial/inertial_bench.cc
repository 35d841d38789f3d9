// Prints the accuracy and cost of the orientation filter and the jump detector, beside baselines.
#include <algorithm>
#include <cstdio>
#include <ctime>

#include "core/tracking/inertial/orientation_filter.h"
#include "tests/core/tracking/inertial/synthetic_imu.h"
#include "tests/support/files.h"

namespace afield {
namespace {

// The least of several runs, in microseconds of CPU.
double CostUs(size_t samples, const std::function<void()>& run) {
  double least_s = HUGE_VAL;
  for (int i = 0; i < 5; ++i) {
    const std::clock_t start = std::clock();
    run();
    least_s = std::min(least_s, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least_s * 1e6 / static_cast<double>(samples);
}

void ReportSynthetic() {
  std::printf("Orientation, synthetic motion\n%8s %12s %10s %22s\n", "Hz", "error (deg)",
              "us/sample", "bare integration (us)");
  for (const double rate_hz : {50.0, 100.0, 286.0, 1000.0}) {
    const std::vector<ImuRow> rows = SyntheticImu{.rate_hz = rate_hz}.Read(WavedAbout);
    const double filter_us = CostUs(rows.size(), [&] {
      OrientationFilter filter;
      for (const ImuRow& row : rows) filter.Update(row.time, row.sample);
    });
    const double bare_us = CostUs(rows.size(), [&] {
      Quat q;
      for (const ImuRow& row : rows) {
        q = Normalized(q *
                       Quat::FromRotationVector(row.sample.gyro_radps.value_or(Vec3{}) / rate_hz));
      }
    });
    std::printf("%8.0f %12.2f %10.2f %22.2f\n", rate_hz, ScoreOrientation(rows).total_deg,
                filter_us, bare_us);
  }
}

// As if the recording began in the middle of the motion, and was scored from ten seconds later.
std::vector<ImuRow> BegunInMotion(std::vector<ImuRow> rows) {
  std::erase_if(rows, [](const ImuRow& row) { return row.time.seconds() < 50; });
  for (ImuRow& row : rows) {
    if (row.time.seconds() < 60) row.truth.reset();
  }
  return rows;
}

void ReportBroad() {
  std::printf("\nOrientation, BROAD, RMS degrees\n%-36s %6s %6s %6s %16s\n", "trial", "VQF",
              "total", "tilt", "begun in motion");
  const auto print = [](const char* name, const std::array<double, 4>& errors) {
    std::printf("%-36s %6.2f %6.2f %6.2f %16.2f\n", name, errors[0], errors[1], errors[2],
                errors[3]);
  };
  const std::vector<BroadTrial> trials = BroadTrials();
  std::array<double, 4> means{};
  for (const BroadTrial& trial : trials) {
    const OrientationScore score = ScoreOrientation(trial.rows);
    const std::array errors{trial.vqf_error_deg, score.total_deg, score.tilt_deg,
                            ScoreOrientation(BegunInMotion(trial.rows)).total_deg};
    print(trial.name.c_str(), errors);
    for (size_t i = 0; i < means.size(); ++i)
      means[i] += errors[i] / static_cast<double>(trials.size());
  }
  print("mean", means);
}

// A jump is the head's rising faster than a threshold, over about 40 ms.
DetectJumps SpeedThreshold(double threshold_mps) {
  return [threshold_mps](const std::vector<HeadRow>& rows) {
    std::vector<Time> jumps;
    bool rising = false;
    for (size_t early = 0, late = 1; late < rows.size(); ++late) {
      while (rows[late].time - rows[early + 1].time >= Milliseconds(40)) ++early;
      const double speed_mps = (rows[late].height_m - rows[early].height_m) /
                               (rows[late].time - rows[early].time).seconds();
      if (!rising && speed_mps > threshold_mps) jumps.push_back(rows[late].time);
      rising = speed_mps > (rising ? 0 : threshold_mps);
    }
    return jumps;
  };
}

void ReportJumps() {
  const std::vector<HeadClip> clips = HeadClips();
  size_t poses = 0;
  for (const HeadClip& clip : clips) poses += clip.rows.size();
  std::printf("\nJumps, means of 20 seeds\n%-42s %7s %6s %7s %10s\n", "", "found", "false", "stray",
              "delay (s)");
  const auto report = [&](const char* name, const DetectJumps& detect, const HeadTracker& tracker) {
    std::array<double, 4> sums{};
    for (uint64_t seed = 0; seed < 20; ++seed) {
      const JumpScore score = ScoreJumps(AsTracked(clips, tracker, seed), detect);
      sums = {sums[0] + 100.0 * score.found / score.jumps, sums[1] + score.false_jumps,
              sums[2] + score.strays, sums[3] + score.mean_delay_s};
    }
    std::printf("%-42s %6.1f%% %6.2f %7.2f %10.2f\n", name, sums[0] / 20, sums[1] / 20,
                sums[2] / 20, sums[3] / 20);
  };
  report("threshold of 1.2 m/s", SpeedThreshold(1.2), {});
  report("threshold of 1.5 m/s", SpeedThreshold(1.5), {});
  report("afield", JumpsIn, {});
  report("afield, 24 Hz", JumpsIn, {.most_hz = 24});
  report("afield, 3 mm of noise, 5% lost, 1% wild", JumpsIn,
         {.noise_m = 0.003, .loss = 0.05, .wild = 0.01});
  report("afield, 10 mm of noise", JumpsIn, {.noise_m = 0.01});
  std::printf("us/pose: afield %.3f, threshold %.3f\n",
              CostUs(poses, [&] { ScoreJumps(clips, JumpsIn); }),
              CostUs(poses, [&] { ScoreJumps(clips, SpeedThreshold(1.2)); }));
}

}  // namespace
}  // namespace afield

int main() {
  afield::ReportSynthetic();
  if (!afield::HasRealData()) {
    std::printf("\nNo real data: set AFIELD_DATA to its folder.\n");
    return 0;
  }
  afield::ReportBroad();
  afield::ReportJumps();
}

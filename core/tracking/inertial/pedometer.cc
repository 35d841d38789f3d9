#include "core/tracking/inertial/pedometer.h"

#include <algorithm>

#include "afield/math.h"

namespace afield {
namespace {

constexpr double kBounceSmoothingS = 0.04;
constexpr double kBounceMeanS = 2;
// A step rises above both of these. The second keeps a heavy walker's shuffling from counting.
constexpr double kLeastPeakMps2 = 0.2;
constexpr double kLeastPeakShare = 0.2;
constexpr double kSwingsAveraged = 8;
constexpr double kSwingForgottenS = 30;

constexpr double kQuickestStepS = 0.25;
constexpr double kUsualStepS = 0.55;
constexpr double kSlowestStepS = 1;
constexpr double kOverduePeriods = 1.3;

// Weinberg's model: a longer step bounces harder, from trough to peak, by a power law.
constexpr double kUsualStrideM = 0.7;
constexpr double kUsualSwingMps2 = 6;
constexpr double kStridePower = 0.4;
constexpr double kHardestSwingMps2 = 40;
constexpr double kPaceSmoothingS = 0.15;

}  // namespace

void Pedometer::Add(double up_mps2, double elapsed_s) {
  const auto follow = [elapsed_s](double& value, double target, double seconds) {
    value += (target - value) * elapsed_s / (seconds + elapsed_s);
  };
  follow(rough_mps2_, up_mps2, kBounceSmoothingS);
  follow(smooth_mps2_, rough_mps2_, kBounceSmoothingS);
  follow(mean_mps2_, smooth_mps2_, kBounceMeanS);
  follow(usual_swing_mps2_, 0, kSwingForgottenS);
  since_step_s_ += elapsed_s;

  const double bounce_mps2 = smooth_mps2_ - mean_mps2_;
  if (rising_) {
    peak_mps2_ = std::max(peak_mps2_, bounce_mps2);
    rising_ = bounce_mps2 > 0;
    if (!rising_ && since_step_s_ > kQuickestStepS) Step();
  } else {
    trough_mps2_ = std::min(trough_mps2_, bounce_mps2);
    rising_ = bounce_mps2 > std::max(kLeastPeakMps2, kLeastPeakShare * usual_swing_mps2_);
    peak_mps2_ = bounce_mps2;
  }
  follow(speed_mps_, stepping() ? stride_m_ / period_s_ : 0, kPaceSmoothingS);
  if (!stepping() && speed_mps_ < 0.01) speed_mps_ = 0;
}

void Pedometer::Step() {
  const double swing_mps2 = std::min(peak_mps2_ - trough_mps2_, kHardestSwingMps2);
  usual_swing_mps2_ += (swing_mps2 - usual_swing_mps2_) / kSwingsAveraged;
  stride_m_ = kUsualStrideM * Pow(swing_mps2 / kUsualSwingMps2, kStridePower);
  // Left and right steps differ, so the period is a mean.
  period_s_ = since_step_s_ < kSlowestStepS ? (period_s_ + since_step_s_) / 2 : kUsualStepS;
  since_step_s_ = 0;
  trough_mps2_ = 0;
}

bool Pedometer::stepping() const { return since_step_s_ < kOverduePeriods * period_s_; }

void Pedometer::Visit(StateVisitor& state) {
  state.Field("rough_mps2", rough_mps2_);
  state.Field("smooth_mps2", smooth_mps2_);
  state.Field("mean_mps2", mean_mps2_);
  state.Field("rising", rising_);
  state.Field("trough_mps2", trough_mps2_);
  state.Field("peak_mps2", peak_mps2_);
  state.Field("usual_swing_mps2", usual_swing_mps2_);
  state.Field("since_step_s", since_step_s_);
  state.Field("period_s", period_s_);
  state.Field("stride_m", stride_m_);
  state.Field("speed_mps", speed_mps_);
}

}  // namespace afield

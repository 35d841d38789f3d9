#include "core/tracking/fix_noise.h"

#include <algorithm>

namespace afield {
namespace {

constexpr int kBendsAveraged = 30;
constexpr double kMismatchesAveraged = 8;
// A lasting error in velocity is not averaged away, so it counts as a larger one that is.
constexpr double kLastingErrorWeight = 10;
// Someone on foot changes velocity by about 0.4 m/s in a second.
constexpr double kLeastAgilityM2ps3 = 0.15;
constexpr double kMostAgilityM2ps3 = 25;
constexpr double kShortestStrideS = 0.005;

}  // namespace

void FixNoise::Learn(const PlaceFix& fix) {
  const double stride_s = (fix.time - last_time_).seconds();
  if (run_ > 0 && stride_s < kShortestStrideS) return;
  Vec3 mismatch_mps;
  if (run_ > 0) {
    const Vec3 stride_mps = (fix.position_m - last_position_m_) / stride_s;
    const Vec3 bend_mps = stride_mps - last_stride_mps_;
    if (run_ > 2) LearnBends(bend_mps, stride_s, fix.sigma_m);
    if (fix.velocity_mps) {
      mismatch_mps =
          stride_mps - Lerp(*fix.velocity_mps, last_velocity_mps_.value_or(*fix.velocity_mps), 0.5);
      const double lasting = std::clamp(Dot(mismatch_mps, last_mismatch_mps_) / 2, -25.0, 25.0);
      lasting_mismatch_m2ps2_ += (lasting - lasting_mismatch_m2ps2_) / kMismatchesAveraged;
    }
    last_stride_mps_ = stride_mps;
    last_bend_mps_ = bend_mps;
  }
  run_ = std::min(run_ + 1, 3);
  last_time_ = fix.time;
  last_position_m_ = fix.position_m;
  last_velocity_mps_ = fix.velocity_mps;
  last_mismatch_mps_ = mismatch_mps;
}

// A bend is the change in mean velocity from one stride to the next. With scatter of variance
// s * stride^2, and agility 6 a / stride, a bend has variance 6 s + 4 a, and two in a row have
// covariance a - 4 s.
void FixNoise::LearnBends(Vec3 bend_mps, double stride_s, double sigma_m) {
  const double variance = (Dot(bend_mps, bend_mps) + Dot(last_bend_mps_, last_bend_mps_)) / 4;
  const double covariance = Dot(bend_mps, last_bend_mps_) / 2;
  const double s = (variance - 4 * covariance) / 22;
  const double a = (4 * variance + 6 * covariance) / 22;
  bends_ = std::min(bends_ + 1, kBendsAveraged);
  const double share = std::clamp(s * stride_s * stride_s / (sigma_m * sigma_m), -1.0, 9.0);
  scatter_share_ += (share - scatter_share_) / (bends_ + 1);
  // Where scatter rules, the estimate of agility is mostly chance, and is discounted.
  const double agility =
      std::clamp(6 * (a - std::max(s, 0.0)) / stride_s, -kMostAgilityM2ps3, kMostAgilityM2ps3);
  agility_m2ps3_ += (agility - agility_m2ps3_) / (bends_ + 1);
}

double FixNoise::scatter_share() const { return std::max(scatter_share_, 1e-4); }

double FixNoise::agility_m2ps3() const { return std::max(agility_m2ps3_, kLeastAgilityM2ps3); }

// Velocity comes from Doppler shift, and is far better than the position's accuracy suggests.
double FixNoise::VelocityVariance(double sigma_m) const {
  const double sigma_mps = std::min(0.1 + 0.1 * sigma_m, 0.3);
  return sigma_mps * sigma_mps + kLastingErrorWeight * std::max(lasting_mismatch_m2ps2_, 0.0);
}

void FixNoise::Visit(StateVisitor& state) {
  state.Field("run", run_, 0, 3);
  state.Field("last_time", last_time_);
  state.Field("last_position_m", last_position_m_);
  state.Field("last_velocity_mps", last_velocity_mps_);
  state.Field("last_stride_mps", last_stride_mps_);
  state.Field("last_bend_mps", last_bend_mps_);
  state.Field("last_mismatch_mps", last_mismatch_mps_);
  state.Field("bends", bends_);
  state.Field("scatter_share", scatter_share_);
  state.Field("agility_m2ps3", agility_m2ps3_);
  state.Field("lasting_mismatch_m2ps2", lasting_mismatch_m2ps2_);
}

}  // namespace afield

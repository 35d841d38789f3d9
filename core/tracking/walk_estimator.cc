#include "core/tracking/walk_estimator.h"

#include <algorithm>

namespace afield {
namespace {

// Multipath seldom holds a false position for longer than this.
constexpr Duration kLongestLeap = Seconds(8);
// After a silence this long, the old motion says nothing.
constexpr Duration kLongestCoast = Seconds(120);
constexpr double kGateSigmas = 4;
constexpr int kScattersAveraged = 20;
constexpr double kSlowErrorChangesS = 10;
// Of the stated variance, what the slow error gains in a second.
constexpr double kWanderPerS = 0.005;
constexpr double kSwayM2ps = 0.02 * 0.02;
constexpr double kFastestTravelMps = 400;

// A receiver's velocity comes from Doppler shift, and is far better than its position suggests.
double VelocityVariance(const PlaceFix& fix) {
  const double sigma_mps = std::min(0.1 + 0.1 * fix.sigma_m, 0.4);
  return sigma_mps * sigma_mps;
}

}  // namespace

void WalkEstimator::Account::Begin(const PlaceFix& fix, double scatter_share) {
  slow_variance_m2 = fix.sigma_m * fix.sigma_m;
  filter = WalkFilter(fix.position_m, scatter_share * slow_variance_m2);
  if (fix.velocity_mps) filter.MeasureVelocity(*fix.velocity_mps, VelocityVariance(fix), 0);
  time = since = fix.time;
  fixes = 1;
}

bool WalkEstimator::Account::Follow(const PlaceFix& fix, double scatter_share) {
  const double elapsed_s = (fix.time - time).seconds();
  const double stated_m2 = fix.sigma_m * fix.sigma_m;
  time = fix.time;
  filter.Predict(elapsed_s, kWanderPerS * std::min(stated_m2, slow_variance_m2) + kSwayM2ps);
  if (fix.velocity_mps) filter.MeasureVelocity(*fix.velocity_mps, VelocityVariance(fix), elapsed_s);
  // A fix that is better than those before it shows up their slow error. One that is worse has an
  // error of its own on top.
  if (stated_m2 < slow_variance_m2) {
    filter.Loosen(slow_variance_m2 - stated_m2);
    slow_variance_m2 = stated_m2;
  }
  const double variance_m2 = scatter_share * slow_variance_m2 + (stated_m2 - slow_variance_m2);
  if (filter.Surprise(fix.position_m, variance_m2) > kGateSigmas * kGateSigmas &&
      Distance(fix.position_m, filter.position_m()) > 1 + 2 * fix.sigma_m) {
    return false;
  }
  filter.MeasurePosition(fix.position_m, variance_m2);
  slow_variance_m2 += (stated_m2 - slow_variance_m2) * elapsed_s / (elapsed_s + kSlowErrorChangesS);
  fixes = std::min(fixes + 1, 1000);
  return true;
}

bool WalkEstimator::Add(const PlaceFix& fix) {
  if (!empty() && fix.time <= time()) return false;
  bool continues = false;
  if (empty() || fix.time - time() > kLongestCoast) {
    believed_.Begin(fix, scatter_share_);
  } else if (source_changed_) {
    const Vec3 apart_m = fix.position_m - believed_.filter.position_m();
    believed_.filter.Loosen(Dot(apart_m, apart_m));
    believed_.Follow(fix, scatter_share_);
  } else if (believed_.Follow(fix, scatter_share_)) {
    continues = rival_.fixes == 0;
  } else {
    if (rival_.fixes == 0 || !rival_.Follow(fix, scatter_share_)) rival_.Begin(fix, scatter_share_);
    const bool proven = rival_.fixes > believed_.fixes || fix.time - rival_.since >= kLongestLeap;
    // Fixes that agree with nothing, not even each other, are still all that there is to go on.
    if (!proven && fix.time - last_time_ < kLongestLeap + kLongestLeap) return true;
    believed_ = rival_;
  }
  if (Length(believed_.filter.velocity_mps()) > kFastestTravelMps) {
    believed_.Begin(fix, scatter_share_);
  }
  if (continues) {
    LearnScatter(fix);
  } else {
    last_stride_mps_.reset();
  }
  rival_.fixes = 0;
  source_changed_ = false;
  last_time_ = fix.time;
  last_position_m_ = fix.position_m;
  return true;
}

// From how far a fix lies off the line through the two before it.
void WalkEstimator::LearnScatter(const PlaceFix& fix) {
  const double stride_s = (fix.time - last_time_).seconds();
  const Vec3 stride_mps = (fix.position_m - last_position_m_) / stride_s;
  if (last_stride_mps_) {
    const Vec3 off_line_m = (stride_mps - *last_stride_mps_) * stride_s;
    const double ratio = stride_s / last_stride_s_;
    const double amplification = 1 + (1 + ratio) * (1 + ratio) + ratio * ratio;
    const double share =
        Dot(off_line_m, off_line_m) / (2 * amplification * fix.sigma_m * fix.sigma_m);
    scatters_ = std::min(scatters_ + 1, kScattersAveraged);
    scatter_share_ += (std::min(share, 10 * scatter_share_) - scatter_share_) / (scatters_ + 1);
    scatter_share_ = std::clamp(scatter_share_, 1e-3, 9.0);
  }
  last_stride_mps_ = stride_mps;
  last_stride_s_ = stride_s;
}

double WalkEstimator::sigma_m() const {
  return std::sqrt(std::max(believed_.slow_variance_m2, believed_.filter.variance_m2()));
}

double WalkEstimator::scatter_m() const {
  return std::sqrt(scatter_share_ * believed_.slow_variance_m2);
}

void WalkEstimator::Account::Visit(StateVisitor& state) {
  state.Field("filter", filter);
  state.Field("time", time);
  state.Field("since", since);
  state.Field("fixes", fixes);
  state.Field("slow_variance_m2", slow_variance_m2);
}

void WalkEstimator::Visit(StateVisitor& state) {
  state.Field("believed", believed_);
  state.Field("rival", rival_);
  state.Field("source_changed", source_changed_);
  state.Field("scatter_share", scatter_share_);
  state.Field("scatters", scatters_);
  state.Field("last_time", last_time_);
  state.Field("last_position_m", last_position_m_);
  state.Field("last_stride_mps", last_stride_mps_);
  state.Field("last_stride_s", last_stride_s_);
}

}  // namespace afield

#include "core/tracking/walk_estimator.h"

#include <algorithm>

namespace afield {
namespace {

// Multipath seldom holds a false position for longer than this.
constexpr Duration kLongestLeap = Seconds(8);
// After a silence this long, the old motion says nothing.
constexpr Duration kLongestCoast = Seconds(120);
constexpr double kGateSigmas = 4;
constexpr double kSlowErrorChangesS = 10;
// Of the stated variance, what the slow error gains in a second.
constexpr double kWanderPerS = 0.005;
constexpr double kSwayM2ps = 0.02 * 0.02;
constexpr double kFastestTravelMps = 400;

// How far from the expected place a fix can be without being a leap: by its own stated error, or
// because the player has turned about or broken into a run.
double ReachM(const PlaceFix& fix, double speed_mps, double elapsed_s) {
  return 1 + std::max(2 * fix.sigma_m, std::min(2 * speed_mps + 1, 5.0) * elapsed_s);
}

}  // namespace

void WalkEstimator::Account::Begin(const PlaceFix& fix, const FixNoise& noise) {
  slow_variance_m2 = fix.sigma_m * fix.sigma_m;
  filter = WalkFilter(fix.position_m, noise.scatter_share() * slow_variance_m2);
  if (fix.velocity_mps)
    filter.MeasureVelocity(*fix.velocity_mps, noise.VelocityVariance(fix.sigma_m), 0);
  turn = {};
  time = since = fix.time;
  fixes = 1;
}

bool WalkEstimator::Account::Follow(const PlaceFix& fix, const FixNoise& noise) {
  const double elapsed_s = (fix.time - time).seconds();
  const double stated_m2 = fix.sigma_m * fix.sigma_m;
  const Vec3 from_m = filter.position_m();
  time = fix.time;
  filter.Predict(elapsed_s, noise.agility_m2ps3(),
                 kWanderPerS * std::min(stated_m2, slow_variance_m2) + kSwayM2ps);
  if (fix.velocity_mps) {
    filter.MeasureVelocity(*fix.velocity_mps, noise.VelocityVariance(fix.sigma_m), elapsed_s);
  }
  // A fix that is better than those before it shows up their slow error. One that is worse has an
  // error of its own on top. Stated accuracy flickers, so only a clear change counts.
  if (stated_m2 < slow_variance_m2) {
    filter.Loosen(std::max(slow_variance_m2 - 2 * stated_m2, 0.0));
    slow_variance_m2 = std::min(slow_variance_m2, 2 * stated_m2);
  }
  const double variance_m2 = noise.scatter_share() * std::min(stated_m2, 2 * slow_variance_m2) +
                             std::max(stated_m2 - 2 * slow_variance_m2, 0.0);
  const bool plausible = filter.Surprise(fix.position_m, variance_m2) < kGateSigmas * kGateSigmas ||
                         Distance(fix.position_m, filter.position_m()) <
                             ReachM(fix, Length(filter.velocity_mps()), elapsed_s);
  if (plausible) {
    filter.MeasurePosition(fix.position_m, variance_m2);
    slow_variance_m2 +=
        (stated_m2 - slow_variance_m2) * elapsed_s / (elapsed_s + kSlowErrorChangesS);
    fixes = std::min(fixes + 1, 1000);
    // Without a measured velocity, the filter's own swings too far on a bend to judge it by.
    const Vec3 stride_mps = (filter.position_m() - from_m) / elapsed_s;
    turn.Learn(fix.velocity_mps ? filter.velocity_mps() : stride_mps, elapsed_s);
  } else {
    turn = {};
  }
  return plausible;
}

bool WalkEstimator::RivalPrevails(const PlaceFix& fix, const FixNoise& noise) {
  if (rival_.fixes == 0) rejecting_since_ = fix.time;
  if (rival_.fixes == 0 || !rival_.Follow(fix, noise)) rival_.Begin(fix, noise);
  // Fixes that agree with nothing, not even each other, are in the end all that there is to go on.
  return rival_.fixes > believed_.fixes || fix.time - rival_.since >= kLongestLeap ||
         fix.time - rejecting_since_ >= kLongestLeap + kLongestLeap;
}

bool WalkEstimator::Add(const PlaceFix& fix) {
  if (!empty() && fix.time <= time()) return false;
  FixNoise& noise = fix.sighted ? marker_noise_ : receiver_noise_;
  if (empty() || fix.time - time() > kLongestCoast) {
    believed_.Begin(fix, noise);
    noise.Interrupt();
  } else if (fix.sighted != by_markers_) {
    // The distance between two kinds of fix is neither a leap nor a speed.
    const Vec3 apart_m = fix.position_m - believed_.filter.position_m();
    believed_.filter.Loosen(Dot(apart_m, apart_m));
    believed_.Follow(fix, noise);
    noise.Interrupt();
  } else if (!believed_.Follow(fix, noise)) {
    noise.Interrupt();
    if (!RivalPrevails(fix, noise)) return true;
    believed_ = rival_;
  }
  if (Length(believed_.filter.velocity_mps()) > kFastestTravelMps) believed_.Begin(fix, noise);
  noise.Learn(fix);
  rival_.fixes = 0;
  by_markers_ = fix.sighted;
  return true;
}

double WalkEstimator::sigma_m() const {
  return std::sqrt(std::max(believed_.slow_variance_m2, believed_.filter.variance_m2()));
}

void WalkEstimator::Account::Visit(StateVisitor& state) {
  state.Field("filter", filter);
  state.Field("turn", turn);
  state.Field("time", time);
  state.Field("since", since);
  state.Field("fixes", fixes);
  state.Field("slow_variance_m2", slow_variance_m2);
}

void WalkEstimator::Visit(StateVisitor& state) {
  state.Field("believed", believed_);
  state.Field("rival", rival_);
  state.Field("rejecting_since", rejecting_since_);
  state.Field("by_markers", by_markers_);
  state.Field("receiver_noise", receiver_noise_);
  state.Field("marker_noise", marker_noise_);
}

}  // namespace afield

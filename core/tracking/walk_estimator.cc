#include "core/tracking/walk_estimator.h"

#include <algorithm>

namespace afield {
namespace {

// Multipath seldom holds a false position for longer than this.
constexpr Duration kLongestLeap = Seconds(8);
// After a silence this long, the old motion says nothing.
constexpr Duration kLongestCoast = Seconds(120);
// Squared distances from the expected place, in standard deviations.
constexpr double kGlitch = 4 * 4;
constexpr double kGate = 4 * 4;
constexpr double kSlowErrorChangesS = 10;
// Of the stated variance, what the slow error gains in a second.
constexpr double kWanderPerS = 0.005;
constexpr double kSwayM2ps = 0.02 * 0.02;
constexpr Duration kLongestStall = Seconds(3.5);
constexpr double kPlainlyMovingMps = 0.5;
constexpr double kFastestTravelMps = 400;

// How far from the expected place a fix can be without being a leap: by its own stated error, or
// because the player has turned about or broken into a run.
double ReachM(const PlaceFix& fix, double speed_mps, double elapsed_s) {
  return 1 + 2 * fix.sigma_m + std::min(2 * speed_mps + 1, 5.0) * elapsed_s;
}

}  // namespace

void WalkEstimator::Account::Begin(const PlaceFix& fix, const FixNoise& noise) {
  slow_variance_m2 = fix.sigma_m * fix.sigma_m;
  filter = WalkFilter(fix.position_m, noise.scatter_share() * slow_variance_m2);
  if (fix.velocity_mps)
    filter.MeasureVelocity(*fix.velocity_mps, noise.VelocityVariance(fix.sigma_m), 0);
  turn = {};
  time = since = fix.time;
  last_taken = {fix.position_m, filter.velocity_mps()};
  fixes = 1;
}

double WalkEstimator::Account::MissM(const PlaceFix& fix) const {
  return Distance(fix.position_m,
                  filter.position_m() + filter.velocity_mps() * (fix.time - time).seconds());
}

bool WalkEstimator::Account::IsStale(const PlaceFix& fix) const {
  return last_taken && fix.position_m == last_taken->position_m &&
         fix.time - time < kLongestStall &&
         std::min(fix.speed_mps.value_or(0), Length(last_taken->stride_mps)) > kPlainlyMovingMps;
}

// A fix that is better than those before it shows up their slow error. One that is worse has an
// error of its own on top. Stated accuracy flickers, so only a clear change counts.
double WalkEstimator::Account::Weigh(const PlaceFix& fix, const FixNoise& noise) {
  const double stated_m2 = fix.sigma_m * fix.sigma_m;
  if (slow_variance_m2 > 2 * stated_m2) {
    filter.Loosen(slow_variance_m2 - 2 * stated_m2);
    slow_variance_m2 = 2 * stated_m2;
  }
  return VarianceOf(fix, noise);
}

double WalkEstimator::Account::VarianceOf(const PlaceFix& fix, const FixNoise& noise) const {
  const double stated_m2 = fix.sigma_m * fix.sigma_m;
  return noise.scatter_share() * std::min(stated_m2, 2 * slow_variance_m2) +
         std::max(stated_m2 - 2 * slow_variance_m2, 0.0);
}

bool WalkEstimator::Account::Follow(const PlaceFix& fix, const FixNoise& noise, bool suspect) {
  const double elapsed_s = (fix.time - time).seconds();
  const double stated_m2 = fix.sigma_m * fix.sigma_m;
  const Vec3 from_m = filter.position_m();
  time = fix.time;
  filter.Predict(elapsed_s, noise.agility_m2ps3(),
                 kWanderPerS * std::min(stated_m2, slow_variance_m2) + kSwayM2ps);
  if (fix.velocity_mps) {
    filter.MeasureVelocity(*fix.velocity_mps, noise.VelocityVariance(fix.sigma_m), elapsed_s);
  }
  const double variance_m2 = Weigh(fix, noise);
  // A leap is sudden. A fix that follows on from the last is none, whatever the filter expected.
  double miss_m = MissM(fix);
  double step_m = miss_m;
  if (last_taken) {
    const Vec3 moved_m = fix.position_m - last_taken->position_m;
    miss_m = std::min(miss_m, Distance(moved_m, last_taken->stride_mps * elapsed_s));
    step_m = std::min(miss_m, Length(moved_m));
  }
  if (step_m > ReachM(fix, Length(filter.velocity_mps()), elapsed_s) &&
      (suspect || filter.Surprise(fix.position_m, variance_m2) > kGate)) {
    turn = {};
    last_taken.reset();
    return false;
  }
  last_taken = {fix.position_m, last_taken ? (fix.position_m - last_taken->position_m) / elapsed_s
                                           : filter.velocity_mps()};
  // Even a smooth receiver has glitches as large as its stated error, which are not to be taken for
  // a sudden speed.
  const double unexplained_m2 = miss_m * miss_m / kGlitch - (filter.variance_m2() + variance_m2);
  filter.MeasurePosition(fix.position_m, variance_m2 + std::clamp(unexplained_m2, 0.0, stated_m2));
  slow_variance_m2 += (stated_m2 - slow_variance_m2) * elapsed_s / (elapsed_s + kSlowErrorChangesS);
  fixes = std::min(fixes + 1, 1000);
  // Without a measured velocity, the filter's own swings too far on a bend to judge it by.
  const Vec3 stride_mps = (filter.position_m() - from_m) / elapsed_s;
  turn.Learn(fix.velocity_mps ? filter.velocity_mps() : stride_mps, elapsed_s);
  return true;
}

bool WalkEstimator::RivalPrevails(const PlaceFix& fix, const FixNoise& noise) {
  const double miss_m = believed_.MissM(fix);
  if (rival_.fixes == 0) {
    rejecting_since_ = fix.time;
    first_rejected_by_m_ = miss_m;
  }
  if (rival_.fixes == 0 || !rival_.Follow(fix, noise)) rival_.Begin(fix, noise);
  // A leap keeps its distance. If the gap goes on widening, it is the believed velocity that is
  // wrong.
  if (rival_.fixes >= 3 && miss_m > 2 * first_rejected_by_m_) return true;
  // Fixes that agree with nothing, not even each other, are in the end all that there is to go on.
  return rival_.fixes > believed_.fixes || fix.time - rival_.since >= kLongestLeap ||
         fix.time - rejecting_since_ >= kLongestLeap + kLongestLeap;
}

WalkEstimator::Outcome WalkEstimator::Add(const PlaceFix& fix) {
  if (!empty() && (fix.time <= time() || believed_.IsStale(fix))) return Outcome::kIgnored;
  FixNoise& noise = fix.sighted ? marker_noise_ : receiver_noise_;
  // What was known before an outage does not outweigh a few fixes after it.
  if (!empty() && fix.time - time() > kLongestLeap) believed_.fixes = 1;
  Outcome outcome = Outcome::kFollowsOn;
  if (empty() || fix.time - time() > kLongestCoast) {
    outcome = Outcome::kBegins;
    believed_.Begin(fix, noise);
    noise.Interrupt();
  } else if (fix.sighted != by_markers_) {
    outcome = Outcome::kBegins;
    // The distance between two kinds of fix is neither a leap nor a speed.
    const Vec3 apart_m = fix.position_m - believed_.filter.position_m();
    believed_.filter.Loosen(Dot(apart_m, apart_m));
    believed_.Follow(fix, noise);
    noise.Interrupt();
  } else if (const bool suspect = rival_.fixes > 0 && rival_.MissM(fix) < believed_.MissM(fix);
             !believed_.Follow(fix, noise, suspect)) {
    noise.Interrupt();
    if (!RivalPrevails(fix, noise)) return Outcome::kRejected;
    outcome = Outcome::kOverturned;
    believed_ = rival_;
  }
  if (Length(believed_.filter.velocity_mps()) > kFastestTravelMps) believed_.Begin(fix, noise);
  noise.Learn(fix);
  rival_.fixes = 0;
  by_markers_ = fix.sighted;
  return outcome;
}

FixTrust WalkEstimator::TrustIn(const PlaceFix& fix) const {
  const FixNoise& noise = fix.sighted ? marker_noise_ : receiver_noise_;
  return {believed_.VarianceOf(fix, noise), noise.VelocityVariance(fix.sigma_m)};
}

double WalkEstimator::sigma_m() const {
  return std::sqrt(std::max(believed_.slow_variance_m2, believed_.filter.variance_m2()));
}

void WalkEstimator::RawStep::Visit(StateVisitor& state) {
  state.Field("position_m", position_m);
  state.Field("stride_mps", stride_mps);
}

void WalkEstimator::Account::Visit(StateVisitor& state) {
  state.Field("filter", filter);
  state.Field("turn", turn);
  state.Field("time", time);
  state.Field("since", since);
  state.Field("fixes", fixes);
  state.Field("slow_variance_m2", slow_variance_m2);
  state.Field("last_taken", last_taken);
}

void WalkEstimator::Visit(StateVisitor& state) {
  state.Field("believed", believed_);
  state.Field("rival", rival_);
  state.Field("rejecting_since", rejecting_since_);
  state.Field("first_rejected_by_m", first_rejected_by_m_);
  state.Field("by_markers", by_markers_);
  state.Field("receiver_noise", receiver_noise_);
  state.Field("marker_noise", marker_noise_);
}

}  // namespace afield

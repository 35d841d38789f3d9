#include "core/tracking/gait_fit.h"

#include <algorithm>

namespace afield {
namespace {

// Stride and mounting last. The compass's error belongs to the place, and is soon out of date.
constexpr double kLastingM = 200;
constexpr double kRecentM = 9;
// As how many metres of walking each counts: a typical stride straight ahead, against the lasting
// fit, unless the fixes are precise; and the lasting fit, against the recent one.
constexpr double kTypicalGaitM = 100;
constexpr double kLastingFitM = 12;
// A fit that is further than this from the typical one shows that it does not apply.
constexpr double kUntypical = 0.4;
constexpr double kConfirmingM = 4;
constexpr double kSlowestWalkMps = 0.5;
constexpr double kFastestRunMps = 7;
constexpr double kUnexplainedFadesS = 10;
constexpr double kMostUnexplainedM = 6;

constexpr double kPreciseFixM = 0.5;
constexpr double kBendsKept = 0.95;
// Keeps a few small bends that agree by chance from counting.
constexpr double kLeastBendsM2ps2 = 0.1;

Vec3 Mirrored(Vec3 v) { return {v.x, -v.y, 0}; }

}  // namespace

void GaitFit::Evidence::Add(Vec3 fixed, double stepped, double memory_m) {
  const double kept = memory_m / (memory_m + stepped);
  fixed_m = fixed_m * kept + fixed;
  stepped_m = stepped_m * kept + stepped;
}

Vec3 GaitFit::Evidence::Blend(Vec3 prior, double prior_m) const {
  return (fixed_m + prior * prior_m) / (stepped_m + prior_m);
}

void GaitFit::Learn(const Stretch& stretch) {
  LearnSteps(stretch);
  LearnBends(stretch);
  unexplained_m_ = unexplained_m_ * (kUnexplainedFadesS / (kUnexplainedFadesS + stretch.seconds)) +
                   stretch.fixed_m - Turned(stretch.stepped_m, ground_from_steps_);
  const double allowed_m = kMostUnexplainedM + 3 * stretch.scatter_m;
  contradicted_ = Length(unexplained_m_) > (contradicted_ ? allowed_m / 2 : allowed_m);
}

void GaitFit::LearnSteps(const Stretch& stretch) {
  const double stepped_m = Length(stretch.stepped_m);
  if (stepped_m == 0 ||
      Length(stretch.fixed_m) > kFastestRunMps * stretch.seconds + 4 * stretch.scatter_m) {
    return;
  }
  // A stretch with hardly a step in it says little.
  const double weight = std::min(stepped_m / (kSlowestWalkMps * stretch.seconds), 1.0);
  const Vec3 along_m = Turned(stretch.fixed_m, Mirrored(stretch.stepped_m)) * (weight / stepped_m);
  lasting_.Add(along_m, stepped_m * weight, kLastingM);
  recent_.Add(along_m, stepped_m * weight, kRecentM);

  const Vec3 seen = lasting_.Blend({}, 1e-9);
  const Vec3 typical = stretch.knows_north ? kForward : Normalized(seen);
  const double oddness = Dot(seen - typical, seen - typical) / (kUntypical * kUntypical);
  const double prior_m = kTypicalGaitM * std::clamp(stretch.sigma_m, 0.1, 1.0);
  const Vec3 lasting = lasting_.Blend(typical, prior_m / (1 + oddness * oddness * oddness));
  ground_from_steps_ = recent_.Blend(lasting, kLastingFitM + 4 * stretch.scatter_m);
  // Rattling along in a vehicle takes strides that no legs do.
  confirmed_ = Length(lasting_.fixed_m) > kConfirmingM + 4 * stretch.scatter_m && Length(seen) < 3;
}

void GaitFit::LearnBends(const Stretch& stretch) {
  const Velocities now{stretch.fixed_m / stretch.seconds, stretch.inertial_m / stretch.seconds};
  if (stretch.sigma_m > kPreciseFixM) {
    inertial_trust_ *= kBendsKept;
    return Interrupt();
  }
  if (last_) {
    const Vec3 fixed_mps = now.fixed_mps - last_->fixed_mps;
    const Vec3 inertial_mps = now.inertial_mps - last_->inertial_mps;
    bends_together_ = bends_together_ * kBendsKept + Turned(fixed_mps, Mirrored(inertial_mps));
    fixed_bends_ = fixed_bends_ * kBendsKept + Dot(fixed_mps, fixed_mps);
    inertial_bends_ = inertial_bends_ * kBendsKept + Dot(inertial_mps, inertial_mps);
    const double agreement =
        2 * Length(bends_together_) / (fixed_bends_ + inertial_bends_ + kLeastBendsM2ps2);
    inertial_trust_ = std::clamp((agreement - 0.6) / 0.25, 0.0, 1.0);
  }
  last_ = now;
}

void GaitFit::Evidence::Visit(StateVisitor& state) {
  state.Field("fixed_m", fixed_m);
  state.Field("stepped_m", stepped_m);
}

void GaitFit::Velocities::Visit(StateVisitor& state) {
  state.Field("fixed_mps", fixed_mps);
  state.Field("inertial_mps", inertial_mps);
}

void GaitFit::Visit(StateVisitor& state) {
  state.Field("lasting", lasting_);
  state.Field("recent", recent_);
  state.Field("ground_from_steps", ground_from_steps_);
  state.Field("confirmed", confirmed_);
  state.Field("unexplained_m", unexplained_m_);
  state.Field("contradicted", contradicted_);
  state.Field("last", last_);
  state.Field("bends_together", bends_together_);
  state.Field("fixed_bends", fixed_bends_);
  state.Field("inertial_bends", inertial_bends_);
  state.Field("inertial_trust", inertial_trust_);
}

}  // namespace afield

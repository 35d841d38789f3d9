#include "core/tracking/walk_filter.h"

#include <algorithm>

namespace afield {
namespace {

// People set off at about 1 m/s.
constexpr double kSettingOffM2ps2 = 1;
// Someone on wheels changes velocity in proportion to their speed.
constexpr double kAgilityPerSpeedSquared = 0.02;
constexpr double kUnknownSpeedM2ps2 = 25;
constexpr double kSwayM2ps2 = 0.05 * 0.05;
// The mean time between starting and stopping.
constexpr double kSpellS = 30;

double LogLikelihood(Vec3 innovation, double variance) {
  return -Dot(innovation, innovation) / (2 * variance) - Log(variance);
}

}  // namespace

WalkFilter::WalkFilter(Vec3 position_m, double variance_m2)
    : moving_{position_m, {}, variance_m2, 0, kUnknownSpeedM2ps2},
      still_{position_m, {}, variance_m2, 0, kSwayM2ps2} {}

WalkFilter::Model WalkFilter::Mix(const Model& a, const Model& b, double share_of_b) {
  const Vec3 apart_m = b.position_m - a.position_m;
  const Vec3 apart_mps = b.velocity_mps - a.velocity_mps;
  const double spread = share_of_b * (1 - share_of_b) / 2;
  return {a.position_m + apart_m * share_of_b, a.velocity_mps + apart_mps * share_of_b,
          a.pp + (b.pp - a.pp) * share_of_b + spread * Dot(apart_m, apart_m),
          a.pv + (b.pv - a.pv) * share_of_b + spread * Dot(apart_m, apart_mps),
          a.vv + (b.vv - a.vv) * share_of_b + spread * Dot(apart_mps, apart_mps)};
}

void WalkFilter::Predict(double elapsed_s, double agility_m2ps3, double wander_m2ps) {
  if (elapsed_s <= 0) return;
  const double switches = 0.5 * elapsed_s / (elapsed_s + kSpellS / 2);
  const double stops = (1 - chance_still_) * switches;
  const double starts = chance_still_ * switches;
  chance_still_ += stops - starts;
  const Model setting_off{still_.position_m, {}, still_.pp, 0, kSettingOffM2ps2};
  const Model stopped = Mix(still_, moving_, stops / chance_still_);
  still_ = {stopped.position_m, {}, stopped.pp + wander_m2ps * elapsed_s, 0, kSwayM2ps2};

  Model& m = moving_ = Mix(moving_, setting_off, starts / (1 - chance_still_));
  const double t = elapsed_s;
  const double agility =
      agility_m2ps3 + kAgilityPerSpeedSquared * Dot(m.velocity_mps, m.velocity_mps);
  m.position_m += m.velocity_mps * t;
  m.pp += t * (2 * m.pv + t * (m.vv + t * agility / 3)) + wander_m2ps * t;
  m.pv += t * (m.vv + t * agility / 2);
  m.vv += t * agility;
}

double WalkFilter::Model::MeasurePosition(Vec3 measured_m, double variance) {
  const Vec3 innovation_m = measured_m - position_m;
  const double total = pp + variance;
  position_m += innovation_m * (pp / total);
  velocity_mps += innovation_m * (pv / total);
  vv = std::max(vv - pv * pv / total, 0.0);
  pv *= variance / total;
  pp *= variance / total;
  return LogLikelihood(innovation_m, total);
}

double WalkFilter::Model::MeasureVelocity(Vec3 measured_mps, double variance) {
  const Vec3 innovation_mps = measured_mps - velocity_mps;
  const double total = vv + variance;
  position_m += innovation_mps * (pv / total);
  velocity_mps += innovation_mps * (vv / total);
  pp = std::max(pp - pv * pv / total, 0.0);
  pv *= variance / total;
  vv *= variance / total;
  return LogLikelihood(innovation_mps, total);
}

void WalkFilter::MeasurePosition(Vec3 position_m, double variance_m2) {
  Weigh(still_.MeasurePosition(position_m, variance_m2) -
        moving_.MeasurePosition(position_m, variance_m2));
}

void WalkFilter::MeasureVelocity(Vec3 velocity_mps, double variance_m2ps2, double elapsed_s) {
  // A change far beyond the model's agility is a sharp turn or a vehicle, at some time in between.
  const Vec3 change_mps = velocity_mps - moving_.velocity_mps;
  const double excess = Dot(change_mps, change_mps) / 9 - (moving_.vv + variance_m2ps2);
  if (excess > 0) {
    moving_.pp += excess * elapsed_s * elapsed_s / 3;
    moving_.pv += excess * elapsed_s / 2;
    moving_.vv += excess;
  }
  Weigh(still_.MeasureVelocity(velocity_mps, variance_m2ps2) -
        moving_.MeasureVelocity(velocity_mps, variance_m2ps2));
}

void WalkFilter::Loosen(double variance_m2) {
  moving_.pp += variance_m2;
  still_.pp += variance_m2;
}

double WalkFilter::Surprise(Vec3 position_m, double variance_m2) const {
  const auto of = [&](const Model& model) {
    const Vec3 apart_m = position_m - model.position_m;
    return Dot(apart_m, apart_m) / (model.pp + variance_m2);
  };
  return std::min(of(moving_), of(still_));
}

void WalkFilter::Weigh(double log_odds_of_still) {
  const double odds =
      chance_still_ / (1 - chance_still_) * Exp(std::clamp(log_odds_of_still, -20.0, 20.0));
  chance_still_ = std::clamp(odds / (1 + odds), 1e-6, 1 - 1e-6);
}

void WalkFilter::Model::Visit(StateVisitor& state) {
  state.Field("position_m", position_m);
  state.Field("velocity_mps", velocity_mps);
  state.Field("pp", pp);
  state.Field("pv", pv);
  state.Field("vv", vv);
}

void WalkFilter::Visit(StateVisitor& state) {
  state.Field("moving", moving_);
  state.Field("still", still_);
  state.Field("chance_still", chance_still_);
}

}  // namespace afield

#include "core/tracking/locator.h"

#include <algorithm>

namespace afield {
namespace {

constexpr double kHaltS = 1.5;
constexpr double kStandingMps = 0.2;
constexpr double kFastestCreepMps = 0.7;
constexpr double kLongestLeashM = 5;

constexpr double kFurthestGlideM = 200;
// How long the error that markers showed a receiver to have stays the same.
constexpr double kReceiverErrorLastsS = 60;
constexpr double kHeightEaseS = 0.2;
constexpr double kFastestClimbMps = 3;

// A small correction to a precise path is made quickly, before it is out of date. A large one adds
// about 2 m/s to a walker's speed, and a poor receiver's, which are mostly noise, take a second.
double GlideSeconds(double distance_m, double sigma_m, double speed_mps) {
  const double added_mps = std::max(2.0, speed_mps / 2);
  return std::clamp(std::max(0.6 * distance_m, 1.5 * (distance_m - 1)) / added_mps,
                    std::min(0.25 + 0.25 * sigma_m, 1.0), 6.0);
}

}  // namespace

void Locator::AddFix(const Receipt& from, PlaceFix fix) {
  if (newest_fix_ >= fix.time) return;
  const double elapsed_s = newest_fix_ ? (fix.time - *newest_fix_).seconds() : 0;
  newest_fix_ = fix.time;
  // Nobody has been shown a path since tracking was lost, so there is none to keep smooth.
  if (!IsLive(from.arrival)) leaps_ = true;
  fixes_.Hear(from.arrival, ReportRate::kReceiver, from.timeout);
  if (sightings_.IsLive(from.arrival)) {
    const WalkFilter& filter = estimator_.filter();
    const double after_s = std::clamp((fix.time - estimator_.time()).seconds(), -1.0, 1.0);
    const Vec3 error_m = fix.position_m - (filter.position_m() + filter.velocity_mps() * after_s);
    if (Length(error_m) < 5 * fix.sigma_m)
      receiver_error_m_ = Lerp(receiver_error_m_, error_m, 0.5);
    return;
  }
  receiver_error_m_ = receiver_error_m_ * Exp(-elapsed_s / kReceiverErrorLastsS);
  fix.position_m -= receiver_error_m_;
  estimate_changed_ |= estimator_.Add(fix);
  stated_speed_mps_ = fix.speed_mps;
}

void Locator::AddSighting(const Receipt& from, Vec3 position_m, double sigma_m) {
  // Several markers seen in one picture, and a picture older than the last fix, still count.
  if (newest_sighting_ > from.measured) return;
  newest_sighting_ = from.measured;
  const Time time =
      empty() ? from.measured : std::max(from.measured, estimator_.time() + Milliseconds(0.001));
  sightings_.Hear(from.arrival, ReportRate::kReceiver, from.timeout);
  sighted_height_m_ = position_m.z;
  stated_speed_mps_.reset();
  estimate_changed_ |= estimator_.Add(
      {.time = time, .position_m = Horizontal(position_m), .sigma_m = sigma_m, .sighted = true});
}

TimedPosition Locator::Course::At(Time when) const {
  const double elapsed_s = (when - start).seconds();
  const double halted = std::clamp((elapsed_s - steady_s) / kHaltS, 0.0, 1.0);
  const Curve curve = AlongCurve(
      velocity_mps, turn_radps, std::min(elapsed_s, steady_s) + kHaltS * halted * (1 - halted / 2));
  return {when, position_m + curve.chord_m, curve.end_mps * (1 - halted)};
}

// A poor receiver's position creeps while it stands, but its speed stays near zero.
bool Locator::IsStanding() const {
  const WalkFilter& filter = estimator_.filter();
  if (filter.chance_still() > (holding_ ? 0.2 : 0.8)) return true;
  return stated_speed_mps_.value_or(1) < kStandingMps &&
         Length(filter.velocity_mps()) < std::min(sigma_m_, kFastestCreepMps);
}

// Multipath can drag the fixes away by degrees, much faster than the receiver says it is moving.
// One that does not know its speed may write zero.
Vec3 Locator::BelievableVelocity() const {
  const Vec3 velocity_mps = estimator_.filter().velocity_mps();
  if (stated_speed_mps_.value_or(0) == 0) return velocity_mps;
  const double fastest_mps = 2 * *stated_speed_mps_ + 1.5;
  return velocity_mps * (fastest_mps / std::max(Length(velocity_mps), fastest_mps));
}

void Locator::SetCourse(Time since) {
  const TimedPosition old = course_.At(since);
  const Vec3 shown_m = old.position_m + glide_.OffsetAt(since);
  const Vec3 shown_mps = old.velocity_mps + glide_.VelocityAt(since);
  const WalkFilter& filter = estimator_.filter();
  sigma_m_ = estimator_.sigma_m();

  const bool held = holding_ && !leaps_;
  holding_ = IsStanding();
  const double gap_s = (estimator_.by_markers() ? sightings_ : fixes_).gap_s();
  Course course{estimator_.time(), filter.position_m(), holding_ ? Vec3{} : BelievableVelocity(),
                holding_ ? 0 : estimator_.turn_radps(), std::clamp(2 * gap_s, 1.0, 10.0)};
  if (held && holding_) {
    // The held point is on a leash: an estimate that wanders within its own error leaves it be.
    const Vec3 strayed_m = course.position_m - course_.position_m;
    const double leash_m = std::min(3 * sigma_m_, kLongestLeashM);
    const double pull_m = std::max(Length(strayed_m) - leash_m, 0.0);
    // Wander pulls gently. A hard pull means that the point was wrong, and is to be chosen afresh.
    if (pull_m < leash_m / 2)
      course.position_m = course_.position_m + Normalized(strayed_m) * pull_m;
  }
  course_ = course;

  const TimedPosition fresh = course_.At(since);
  const double apart_m = Distance(shown_m, fresh.position_m);
  leaps_ = leaps_ || apart_m > kFurthestGlideM;
  glide_ = leaps_ ? Glide()
                  : Glide(since, GlideSeconds(apart_m, sigma_m_, Length(course.velocity_mps)),
                          shown_m - fresh.position_m, shown_mps - fresh.velocity_mps);
}

Vec3 Locator::Advance(Time now, Duration tick) {
  if (estimate_changed_) SetCourse(now - tick);
  estimate_changed_ = false;
  return course_.At(now).position_m + glide_.OffsetAt(now);
}

void Locator::Record(Time now, Duration tick, double assumed_height_m) {
  if (!IsLive(now) && has_path()) return;
  const TimedPosition ahead = course_.At(now);
  PathPoint point{now, ahead.position_m + glide_.OffsetAt(now),
                  ahead.velocity_mps + glide_.VelocityAt(now), std::min(estimator_.time(), now)};
  point.position_m.z = has_height(now) ? sighted_height_m_ : assumed_height_m;
  if (has_path() && !leaps_) {
    const double last_m = path_.newest().position_m.z;
    const double left_m = point.position_m.z - last_m;
    if (std::abs(left_m) > 1e-6) {
      point.velocity_mps.z = std::clamp(left_m / kHeightEaseS, -kFastestClimbMps, kFastestClimbMps);
      point.position_m.z = last_m + point.velocity_mps.z * tick.seconds();
    }
  }
  leaps_ = false;
  path_.Add(point);
}

PositionEstimate Locator::At(Time when, Duration tick, bool predict) const {
  const auto [before, after, fraction] = path_.Around(when);
  PositionEstimate estimate{Lerp(before.position_m, after.position_m, fraction),
                            Lerp(before.velocity_mps, after.velocity_mps, fraction), sigma_m_,
                            Freshness::Of(when, before.measured, before.measured, tick)};
  if (predict && when > after.time) {
    estimate.position_m += after.velocity_mps * std::min((when - after.time).seconds(), 1.0);
  }
  return estimate;
}

void Locator::Course::Visit(StateVisitor& state) {
  state.Field("start", start);
  state.Field("position_m", position_m);
  state.Field("velocity_mps", velocity_mps);
  state.Field("turn_radps", turn_radps);
  state.Field("steady_s", steady_s);
}

void Locator::PathPoint::Visit(StateVisitor& state) {
  state.Field("time", time);
  state.Field("position_m", position_m);
  state.Field("velocity_mps", velocity_mps);
  state.Field("measured", measured);
}

void Locator::Visit(StateVisitor& state) {
  state.Field("estimator", estimator_);
  state.Field("fixes", fixes_);
  state.Field("sightings", sightings_);
  state.Field("newest_fix", newest_fix_);
  state.Field("newest_sighting", newest_sighting_);
  state.Field("receiver_error_m", receiver_error_m_);
  state.Field("sighted_height_m", sighted_height_m_);
  state.Field("stated_speed_mps", stated_speed_mps_);
  state.Field("estimate_changed", estimate_changed_);
  state.Field("leaps", leaps_);
  state.Field("holding", holding_);
  state.Field("sigma_m", sigma_m_);
  state.Field("course", course_);
  state.Field("glide", glide_);
  state.Field("path", path_);
}

}  // namespace afield

#include "core/physics/body.h"

namespace afield {
namespace {

constexpr double kMostSpeedMps = 1000;
constexpr double kMostSpinRadps = 1000;

}  // namespace

Pose Path::At(double fraction) const {
  const Vec3 position_m = start.position_m + shift_m * fraction;
  if (turn_rad == Vec3{}) return {position_m, start.orientation};
  return {position_m,
          Normalized(Quat::FromRotationVector(turn_rad * fraction) * start.orientation)};
}

Twist Twist::Limited() const {
  return {NoLongerThan(velocity_mps, kMostSpeedMps), NoLongerThan(spin_radps, kMostSpinRadps)};
}

void Twist::Visit(StateVisitor& state) {
  state.Field("velocity_mps", velocity_mps);
  state.Field("spin_radps", spin_radps);
}

bool BodyRecord::IsSound() const {
  return IsPlaceable(pose) && IsPlaceable(target.value_or(pose)) && IsFinite(twist.velocity_mps) &&
         IsFinite(twist.spin_radps);
}

void BodyRecord::Visit(StateVisitor& state) {
  VisitMotion(state);
  state.Field("def", def);
  state.Field("mode", grip.mode);
  state.Field("marker", grip.marker);
  state.Field("role", grip.role);
  state.Field("carrier_from_body", grip.carrier_from_body);
  state.Field("present", present);
  state.Field("target", target);
  state.Field("carried", carried);
  state.Field("still_s", still_s);
  state.Field("fall_from_m", fall_from_m);
  state.Field("falling", falling);
}

void BodyRecord::VisitMotion(StateVisitor& state) {
  state.Field("id", id);
  state.Field("pose", pose);
  state.Field("twist", twist);
  state.Field("awake", awake);
}

}  // namespace afield

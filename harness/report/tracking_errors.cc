#include "harness/report/tracking_errors.h"

#include "afield/text.h"

namespace afield {
namespace {

SensorError& SensorOf(std::map<Role, SensorError>& sensors, const Role& role,
                      const ErrorModel& model, uint64_t seed, std::string_view measure) {
  const auto found = sensors.find(role);
  if (found != sensors.end()) return found->second;
  const Random random(seed, Cat(role.ToString(), "/", measure));
  return sensors.try_emplace(role, model, random).first->second;
}

}  // namespace

ShotError TrackingErrors::For(const PlayerShot& shot) {
  ShotError error{.muzzle_m = PositionError(shot.launch.role, shot.launch.time),
                  .turn = OrientationError(shot.launch.role, shot.launch.time)};
  // A player's body hangs from their head. Anything else is where the game says that it is.
  if (const std::optional<int> player = PlayerNumberOf(shot.target)) {
    error.target_m = PositionError({*player, "head"}, shot.ended);
  }
  return error;
}

Vec3 TrackingErrors::PositionError(Role role, Time time) {
  // One receiver places a player and all that they hold, and the tracker does not use its height.
  if (profile_->gnss) role.part = "head";
  const Vec3 error_m =
      SensorOf(positions_, role, profile_->position_error_m, seed_, "position").At(time);
  return profile_->gnss ? Horizontal(error_m) : error_m;
}

Quat TrackingErrors::OrientationError(const Role& role, Time time) {
  return SensorOf(orientations_, role, profile_->orientation_error_rad, seed_, "orientation")
      .Turn(time, {});
}

}  // namespace afield

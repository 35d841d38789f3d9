#include "harness/live/viewing/overview.h"

#include <algorithm>

namespace afield {

Pose OverviewOf(const World& world, const frontend::Snapshot& snapshot) {
  constexpr double kNearM = 15;
  constexpr double kLeastRadiusM = 0.6;
  std::vector<Vec3> sights_m;
  for (const Role& role : world.roles()) {
    const TrackedPose pose = world.PoseAt(role, world.now());
    if (pose.tracked()) sights_m.push_back(pose.world_from_body.position_m);
  }
  const Vec3 focus_m = sights_m.empty() ? world.level().anchor.start_m : sights_m.front();
  for (const PointOfInterest& point : snapshot.scene.points) {
    if (Distance(point.position_m, focus_m) < kNearM) sights_m.push_back(point.position_m);
  }
  if (sights_m.empty()) sights_m.push_back(focus_m + kUp);

  Vec3 centre_m;
  for (const Vec3 sight_m : sights_m) centre_m += sight_m / static_cast<double>(sights_m.size());
  double radius_m = kLeastRadiusM;
  for (const Vec3 sight_m : sights_m) radius_m = std::max(radius_m, Distance(sight_m, centre_m));

  // Of several directions, the first from which no wall is in the way.
  const double distance_m = 1.7 * radius_m;
  Pose best;
  double best_m = -1;
  for (int eighth = 0; eighth < 8; ++eighth) {
    const Quat facing = Quat::FromYawPitchRoll(Radians(70 + 45 * eighth), Radians(-22));
    const Vec3 back = facing * -kForward;
    const std::optional<CastHit> hit = world.FirstHit(
        {.from_m = centre_m, .to_m = centre_m + back * distance_m, .filter = kBlocksSight});
    const double clear_m = hit ? 0.9 * hit->distance_m : distance_m;
    if (clear_m <= best_m) continue;
    best_m = clear_m;
    best = {centre_m + back * clear_m, facing};
  }
  return best;
}

}  // namespace afield

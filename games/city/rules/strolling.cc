#include "strolling.h"

#include <algorithm>

#include "afield/room.h"

namespace afield::city {
namespace {

constexpr double kStrollMps = 1;
constexpr double kElbowRoomM = 0.2;
constexpr double kStandingHeightM = 1.8;

void SetDown(World& world, const Land& land, int player) {
  const Vec3 start_m = world.level().anchor.start_m;
  PlaySpace space = world.PlaySpaceOf(player);
  if (space.world_from_space.position_m != start_m) return;
  if (world.PoseAt({.player = player}, world.now()).has_position) return;
  std::vector<std::pair<double, LotId>> roads;
  for (LotId id = 0; id < land.size(); ++id) {
    if (!land.IsRoad(id) || land[id].plot.surface != RoomSurface::kFloor) continue;
    roads.emplace_back(Distance(land.PoseOf(land[id].plot).position_m, start_m), id);
  }
  std::sort(roads.begin(), roads.end());
  for (const auto& road : roads) {
    const Pose feet = land.PoseOf(land[road.second].plot);
    if (!world.room().Fit({feet, 2 * kElbowRoomM, kStandingHeightM})) continue;
    space.world_from_space.position_m = feet.position_m;
    return world.SetPlaySpace(player, space);
  }
}

void Stroll(World& world, int player, Vec3 stick) {
  const TrackedPose head = world.PoseAt({.player = player}, world.now());
  if (head.has_position) return;
  const Vec3 eyes_m = head.world_from_body.position_m;
  const Vec3 way_m = Quat::FromYawPitchRoll(Yaw(head.world_from_body.orientation)) * stick *
                     (kStrollMps * world.level().rate.period_s() / std::max(1.0, Length(stick)));
  PlaySpace space = world.PlaySpaceOf(player);
  Vec3& feet_m = space.world_from_space.position_m;
  for (const Vec3 tried_m : {way_m, Vec3{way_m.x, 0}, Vec3{0, way_m.y}}) {
    if (tried_m == Vec3{}) continue;
    const Vec3 ahead_m = eyes_m + Normalized(tried_m) * kElbowRoomM;
    if (world.FirstHit({.from_m = eyes_m, .to_m = ahead_m, .filter = kBlocksWalking})) continue;
    feet_m += tried_m;
    break;
  }
  world.SetPlaySpace(player, space);
}

}  // namespace

void StrollPlayers(World& world, const Land& land) {
  for (const Sample& sample : world.samples()) {
    const Role* role = world.RoleOf(sample.stream);
    if (role != nullptr && std::holds_alternative<AxesSample>(sample.payload)) {
      SetDown(world, land, role->player);
    }
  }
  for (const Player& player : world.players()) {
    Vec3 stick;
    for (const Role& role : world.roles()) {
      if (role.player != player.number) continue;
      stick += Vec3{world.Axis(role, "forward"), world.Axis(role, "left")};
    }
    if (stick == Vec3{}) continue;
    // The stick may have been held since before there were roads.
    SetDown(world, land, player.number);
    Stroll(world, player.number, stick);
  }
}

}  // namespace afield::city

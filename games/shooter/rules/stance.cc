#include "stance.h"

#include <algorithm>

#include "afield/room.h"
#include "mechanisms.h"
#include "scanned_room.h"

namespace afield::shooter {
namespace {

constexpr double kTallestHeadM = 2;
constexpr double kJumpTuckM = 0.35;
// Nobody leans farther than this beyond a wall, so one who is has walked out on the other side.
constexpr double kLongestLeanM = 0.6;

// How far from `from_m` the first virtual wall is. Nobody can be in a real one.
std::optional<double> VirtualWall(View view, Vec3 from_m, Vec3 to_m) {
  const auto hit = view.world.FirstHit({.from_m = from_m, .to_m = to_m, .filter = kBlocksSight});
  if (!hit) return std::nullopt;
  const bool real =
      !hit->entity &&
      (hit->part < 0 ||
       view.world.level().geometry[static_cast<size_t>(hit->part)].kind == GeometryKind::kReal);
  return real ? std::nullopt : std::optional(hit->distance_m);
}

Vec3 FeetUnder(View view, Vec3 head_m, double scale) {
  std::optional<double> floor_m =
      view.rules.has_walls() ? view.world.FloorBelow(head_m) : view.world.level().ground_m;
  // One who leans over a real table, or stands on a hole in the scan, is still on the floor.
  if (InScannedRoom(view) && view.world.room().floor_m() < head_m.z) {
    floor_m = view.world.room().floor_m();
  }
  const double lowest_m = head_m.z - kTallestHeadM * scale;
  return {head_m.x, head_m.y, std::max(floor_m.value_or(lowest_m), lowest_m)};
}

void Follow(Match& match, EntityId id, const Fighter& fighter) {
  const TrackedPose head = match.world.PoseAt({.player = fighter.number}, match.now);
  if (!head.tracked()) {
    if (!match.state.stances.Find(id)->tracked) return;
    match.state.stances.Edit(id)->tracked = false;
    match.world.Move(id, match.world.PoseOf(id));
    match.world.SetHitShapes(id, {});
    return;
  }
  const PlayerKind& kind = match.rules.content.player;
  const double scale = match.world.PlaySpaceOf(fighter.number).scale;
  Stance& stance = *match.state.stances.Edit(id);
  const Vec3 head_m = AboveGround(match, head.world_from_body.position_m);
  if (match.rules.has_walls()) {
    stance.in_wall = InWall(match, stance, head_m);
    if (!stance.in_wall) stance.clear_m = head_m;
  }
  stance.tracked = true;
  stance.head_m = head_m;
  stance.feet_m = FeetUnder(match, head_m, scale);
  stance.reach_m = std::min(kind.max_reach_m,
                            kind.reach_m * scale + kind.reach_per_sigma * head.position_sigma_m);

  const Quat& turned = head.world_from_body.orientation;
  const Vec3 left = turned * kLeft;
  // By the ears, which say which way a body faces even while it looks straight up or down.
  const Quat facing = Quat::FromAxisAngle(kUp, Atan2(-left.x, left.y));
  match.world.Move(id, {stance.feet_m, facing}, Horizontal(head.velocity_mps));
  if (!fighter.alive()) return match.world.SetHitShapes(id, {});

  Posture posture{.head_m = head_m.z - stance.feet_m.z, .lean = left.z, .scale = scale};
  if (match.now < stance.lands_at) {
    posture.tuck_m = kJumpTuckM * scale + std::max(0.0, head_m.z - stance.take_off_head_m);
  }
  match.world.SetHitShapes(id, BodyOf(posture));
}

}  // namespace

std::array<HitCapsule, 3> BodyOf(const Posture& posture) {
  // Rounded from tables of adult body sizes.
  constexpr double kHeadRadiusM = 0.12;
  constexpr double kChestRadiusM = 0.19;
  constexpr double kLegsRadiusM = 0.15;
  constexpr double kSpineM = 0.7;  // From eyes to hips.
  constexpr double kLegsM = 0.8;
  constexpr double kLowestCrouchM = 0.75;
  constexpr double kLyingM = 0.4;
  constexpr double kMostLean = 0.6;

  const Vec3 head{0, 0, posture.head_m / posture.scale};
  const double side_m = kSpineM * std::clamp(posture.lean, -kMostLean, kMostLean);
  const double upright_m = std::sqrt(kSpineM * kSpineM - side_m * side_m);
  const double down_m = std::clamp(head.z - kChestRadiusM, 0.0, upright_m);
  const Vec3 hips =
      head + Vec3{-std::sqrt(upright_m * upright_m - down_m * down_m), side_m, -down_m};
  const Vec3 shoulders = Lerp(head, hips, 0.42);

  const double lying = std::clamp((kLowestCrouchM - head.z) / (kLowestCrouchM - kLyingM), 0.0, 1.0);
  const Vec3 ankles{hips.x - lying * kLegsM, hips.y,
                    std::min(hips.z, kLegsRadiusM + posture.tuck_m / posture.scale)};

  const auto capsule = [&posture](Vec3 from, Vec3 to, double radius_m) {
    return HitCapsule{from * posture.scale, to * posture.scale, radius_m * posture.scale};
  };
  return {capsule(head, head, kHeadRadiusM), capsule(shoulders, hips, kChestRadiusM),
          capsule(hips, ankles, kLegsRadiusM)};
}

void FollowPlayers(Match& match) {
  for (const auto& [id, fighter] : match.state.fighters) Follow(match, id, fighter);
}

void NoteJump(Match& match, EntityId id, double speed_mps) {
  Stance* stance = match.state.stances.Edit(id);
  if (stance == nullptr) return;
  // A jump is known only some way into the flight. The speed lost since tells how far.
  const TrackedPose head =
      match.world.PoseAt({.player = match.state.fighters.Find(id)->number}, match.now);
  const double gravity_mps2 = std::max(match.world.level().gravity_mps2, 1.0);
  const double rise_mps = std::min(std::max(head.velocity_mps.z, -speed_mps), speed_mps);
  const double risen_m = (speed_mps * speed_mps - rise_mps * rise_mps) / (2 * gravity_mps2);
  stance->take_off_head_m = head.world_from_body.position_m.z - risen_m;
  stance->lands_at = match.now + Seconds(std::min((speed_mps + rise_mps) / gravity_mps2, 1.5));
}

bool InWall(View view, const Stance& stance, Vec3 head_m) {
  if (!view.rules.has_walls()) return false;
  if (stance.clear_m) {
    if (*stance.clear_m == head_m) return false;
    // A ray can miss a surface that it starts on, so look back from a little farther off.
    const Vec3 back_m = *stance.clear_m + Normalized(*stance.clear_m - head_m) * 0.001;
    if (!VirtualWall(view, back_m, head_m)) return false;
    if (VirtualWall(view, head_m, back_m).value_or(0) < kLongestLeanM) return true;
  }
  return view.rules.terrain.Inside(head_m) == GeometryKind::kSolid || BarrierAt(view, head_m);
}

Vec3 AboveGround(View view, Vec3 point_m) {
  if (const std::optional<double>& ground_m = view.world.level().ground_m) {
    point_m.z = std::max(point_m.z, *ground_m + kLowestHeadM);
  }
  return point_m;
}

}  // namespace afield::shooter

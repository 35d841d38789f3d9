#include "targets.h"

#include "capsules.h"

namespace afield::shooter {

bool InPlay(View view, EntityId id) {
  if (const Fighter* fighter = view.state.fighters.Find(id)) {
    return fighter->alive() && view.state.stances.Find(id)->tracked;
  }
  const Monster* monster = view.state.monsters.Find(id);
  return monster != nullptr && monster->alive();
}

bool Hostile(View view, EntityId attacker, EntityId target) {
  const Fighter* a = view.state.fighters.Find(attacker);
  const Fighter* b = view.state.fighters.Find(target);
  if (a == nullptr || b == nullptr) return attacker != target;
  return view.rules.settings.TeamOf(a->number) != view.rules.settings.TeamOf(b->number);
}

bool InSight(View view, Vec3 from_m, Vec3 to_m) {
  return !view.rules.has_walls() ||
         !view.world.FirstHit({.from_m = from_m, .to_m = to_m, .filter = kBlocksSight});
}

std::optional<Vec3> AimPoint(View view, EntityId id, BodyPart part, Time when) {
  const std::span<const HitCapsule> shapes = view.world.HitShapesOf(id, when);
  if (shapes.empty()) return std::nullopt;
  const size_t index = std::min(static_cast<size_t>(part), shapes.size() - 1);
  const double down = index == static_cast<size_t>(BodyPart::kLegs) ? 0.8 : 0.5;
  return view.world.PoseOf(id, when) * Lerp(shapes[index].from_m, shapes[index].to_m, down);
}

std::optional<Vec3> VisiblePoint(View view, Vec3 eye_m, EntityId id, BodyPart preferred,
                                 Time when) {
  const BodyPart other = preferred == BodyPart::kHead ? BodyPart::kChest : BodyPart::kHead;
  for (const BodyPart part : {preferred, other}) {
    const std::optional<Vec3> point_m = AimPoint(view, id, part, when);
    if (point_m && InSight(view, eye_m, *point_m)) return point_m;
  }
  return std::nullopt;
}

NearMiss NearestTarget(View view, const Shot& shot, Vec3 from_m, Vec3 to_m, Time when,
                       NearMiss nearest) {
  const double radius_m = view.rules.content.weapons[shot.weapon].radius_m;
  ForEachTarget(view, [&](EntityId id, Vec3 feet_m, double size_m) {
    if (!Hostile(view, shot.shooter, id)) return;
    const HitCapsule bounds{feet_m, feet_m, size_m + radius_m};
    if (nearest.target && NearestApproach(from_m, to_m, bounds).gap_m > nearest.gap_m) return;
    const Pose pose = view.world.PoseOf(id, when);
    for (const HitCapsule& shape : view.world.HitShapesOf(id, when)) {
      const double gap_m = NearestApproach(from_m, to_m, Placed(pose, shape)).gap_m - radius_m;
      if (!nearest.target || gap_m < nearest.gap_m) nearest = {id, gap_m};
    }
  });
  return nearest;
}

}  // namespace afield::shooter

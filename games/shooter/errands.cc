#include "errands.h"

#include <algorithm>

namespace afield {
namespace {

constexpr Duration kPatience = Seconds(3);
constexpr Duration kRetryUnreachable = Seconds(90);
constexpr Duration kRetryVisited = Seconds(8);
constexpr double kStrollM = 12;
// It fights from here, and does not walk into another player.
constexpr double kArmsLengthM = 4;

}  // namespace

bool Errands::Update(const Scene& scene, Legs& legs, Vec3 feet_m, Time now) {
  if (errand_ && IsOver(scene, feet_m, now)) errand_.reset();
  if (errand_ || now < next_choice_) return errand_.has_value();
  next_choice_ = now + Milliseconds(300);
  std::erase_if(shunned_until_, [now](const auto& entry) { return entry.second <= now; });

  const PointOfInterest* point = MostInviting(scene, feet_m, now);
  const double angle_rad = random_.Uniform(-kPi, kPi);
  const Vec3 stroll_m = Quat::FromYawPitchRoll(angle_rad) * kForward * random_.Uniform(0, kStrollM);
  const std::optional<Vec3> goal_m =
      legs.PlaceNear(point != nullptr ? point->position_m : feet_m + stroll_m);
  const bool has_way = goal_m && legs.SetOut(feet_m, *goal_m, now);
  if (point != nullptr && !has_way) shunned_until_[point->entity] = now + kRetryUnreachable;
  if (has_way)
    errand_ = {point != nullptr ? point->entity : EntityId{}, *goal_m, feet_m, now + kPatience};
  return has_way;
}

bool Errands::IsOver(const Scene& scene, Vec3 feet_m, Time now) {
  Errand& errand = errand_.value();
  if (Distance(feet_m, errand.headway_m) > 1) {
    errand.headway_m = feet_m;
    errand.give_up_at = now + kPatience;
  }
  const bool there = Distance(feet_m, errand.goal_m) < 0.1;
  const bool stuck = now >= errand.give_up_at;
  if (!errand.entity) return there || stuck;
  if (there || stuck) {
    shunned_until_[errand.entity] = now + (there ? kRetryVisited : kRetryUnreachable);
    return true;
  }
  const auto point = std::find_if(scene.points.begin(), scene.points.end(), [&](const auto& p) {
    return p.entity == errand.entity && p.kind != PointOfInterest::Kind::kAimSpot;
  });
  return point == scene.points.end() || (point->kind == PointOfInterest::Kind::kHostile &&
                                         Distance(point->position_m, feet_m) < kArmsLengthM);
}

const PointOfInterest* Errands::MostInviting(const Scene& scene, Vec3 feet_m, Time now) const {
  using Kind = PointOfInterest::Kind;
  const PointOfInterest* best = nullptr;
  double best_m = 0;
  for (const PointOfInterest& point : scene.points) {
    if (point.kind != Kind::kPickup && point.kind != Kind::kGoal && point.kind != Kind::kHostile)
      continue;
    const auto shunned = shunned_until_.find(point.entity);
    if (point.entity && shunned != shunned_until_.end() && now < shunned->second) continue;
    const Vec3 offset_m = point.position_m - feet_m;
    if (point.kind == Kind::kHostile && Length(offset_m) < kArmsLengthM) continue;
    // Another floor is farther than it looks, and a fight or the way out can wait.
    const double effort_m =
        (Length(offset_m) + 3 * std::abs(offset_m.z)) * (point.kind == Kind::kPickup ? 1 : 2);
    if (best == nullptr || effort_m < best_m) {
      best = &point;
      best_m = effort_m;
    }
  }
  return best;
}

}  // namespace afield

#include "gunner.h"

#include <algorithm>

namespace afield {
namespace {

constexpr uint32_t kFireButton = 0;
constexpr uint32_t kNextWeaponButton = 1;
constexpr double kSwingRadps = Radians(300);
constexpr double kTremorS = 0.3;

// A launcher would blow its owner up, or an axe would not reach.
bool HoldsWrongWeapon(const ValueReader& facts, double distance_m) {
  return distance_m < facts["least_range_m"].NumberOr(0) ||
         distance_m > facts["most_range_m"].NumberOr(distance_m);
}

}  // namespace

Gunner::Gunner(const FighterOptions& options, Random random)
    : range_m_(options.range_m),
      wobble_rad_(options.wobble_rad),
      period_s_(TickRate{options.rate_hz}.period_s()),
      random_(random) {}

void Gunner::Look(const World& world, const Scene& scene, Vec3 from_m, Time now) {
  const EntityId last = target_ ? target_->entity : EntityId{};
  target_.reset();
  const ValueReader facts(scene.facts, "facts");
  double least_m = facts["alive"].FlagOr(true) ? range_m_ : 0;
  for (const PointOfInterest& point : scene.points) {
    // Favouring the present target keeps it from dithering between two.
    const double distance_m = Distance(point.position_m, from_m) * (point.entity == last ? 0.7 : 1);
    if (point.kind != PointOfInterest::Kind::kHostile || distance_m >= least_m) continue;
    if (world.FirstHit({.from_m = from_m, .to_m = point.position_m, .filter = kBlocksSight}))
      continue;
    target_ = point;
    least_m = distance_m;
  }
  seen_at_ = world.now();
  if (!target_) return;
  wrong_weapon_ = HoldsWrongWeapon(facts, Distance(target_->position_m, from_m));
  if (target_->entity != last && !held_) {
    next_edge_ = std::max(next_edge_, now + Seconds(random_.Uniform(0.3, 0.7)));
  }
}

Quat Gunner::Aim(Vec3 from_m, Vec3 idle, Time now) {
  const Quat wanted = Quat::Facing(
      target_ ? target_->position_m + target_->velocity_mps * (now - seen_at_).seconds() - from_m
              : idle);
  const double off_rad = AngleBetween(aim_, wanted);
  const double swing_rad = kSwingRadps * period_s_;
  aim_ = off_rad <= swing_rad ? wanted : Normalized(Slerp(aim_, wanted, swing_rad / off_rad));
  on_target_ = target_ && off_rad <= swing_rad;

  const double kept = Exp(-period_s_ / kTremorS);
  const double kick_rad = wobble_rad_ * std::sqrt(1 - kept * kept);
  tremor_rad_.y = tremor_rad_.y * kept + random_.Normal(0, kick_rad);
  tremor_rad_.z = tremor_rad_.z * kept + random_.Normal(0, kick_rad);
  return aim_ * Quat::FromRotationVector(tremor_rad_);
}

std::optional<ButtonEdge> Gunner::Work(Time now) {
  if (now < next_edge_) return std::nullopt;
  if (held_) {
    const uint32_t button = held_->button;
    held_.reset();
    next_edge_ = now + Seconds(random_.Uniform(0.3, 0.6));
    return ButtonEdge{button, false};
  }
  if (!on_target_) return std::nullopt;
  held_ = {wrong_weapon_ ? kNextWeaponButton : kFireButton, true};
  next_edge_ = now + Seconds(random_.Uniform(0.05, 0.35));
  return held_;
}

}  // namespace afield

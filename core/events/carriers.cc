#include "core/events/carriers.h"

#include <algorithm>
#include <vector>

namespace afield {
namespace {

// A tracker that has jumped may overshoot, or jump back, for this long.
constexpr Duration kAfterJump = Milliseconds(250);
// A velocity is measured over at least this long, which halves a fast tracker's jitter.
constexpr double kShortestStrideS = 1.0 / 60;
// An older measurement says little of how the body moves now.
constexpr Duration kStaleAfter = Milliseconds(120);

// A role that carries a supported or held body.
const Role* RoleCarrying(const Physics& physics, const Grip& grip) {
  if (grip.mode == Mode::kHeld) return &grip.role;
  const BodyDef* marker = physics.DefOf(grip.marker);
  return marker != nullptr && marker->follows ? &*marker->follows : nullptr;
}

}  // namespace

void Carriers::Ride::Visit(StateVisitor& state) {
  state.Field("marker", marker);
  state.Field("role", role);
  state.Field("steady_from", steady_from);
}

void Carriers::Carry(const World& world, EntityId id, const Role& role,
                     const Pose& role_from_body) {
  const Time now = world.now();
  const TrackedPose carrier = world.PoseAt(role, now);
  const std::optional<BodyState> body = physics_.StateOf(id);
  if (!carrier.tracked() || !body) return rides_.Remove(id);
  const Pose pose = carrier.world_from_body * role_from_body;
  const Grip& grip = *physics_.GripOf(id);
  const Ride* ride = rides_.Find(id);
  if (ride == nullptr || ride->marker != grip.marker || ride->role != grip.role) {
    rides_.Add(id, {grip.marker, grip.role, now});
    return physics_.Place(id, pose);
  }
  if (Distance(pose.position_m, body->world_from_body.position_m) > jump_m_ ||
      carrier.continuous_since > ride->steady_from) {
    rides_.Edit(id)->steady_from = now + kAfterJump;
  }
  if (now < ride->steady_from) return physics_.Place(id, pose);

  // A tracker that is slower than the ticks moves the body in leaps, each much faster than the hand
  // that made it. So the velocity comes from the newest measurements.
  const double stride_s = std::max(kShortestStrideS, world.level().rate.period_s());
  const Time newest = now - carrier.age;
  const Time earlier = newest - Seconds(stride_s);
  if (carrier.age > kStaleAfter || earlier < ride->steady_from) return physics_.Move(id, pose);
  const Pose from = world.PoseAt(role, earlier).world_from_body * role_from_body;
  const Pose to = world.PoseAt(role, newest).world_from_body * role_from_body;
  physics_.Carry(id, pose, (to.position_m - from.position_m) / stride_s,
                 RotationVector(to.orientation * Inverse(from.orientation)) / stride_s);
}

void Carriers::CarryLoads(const World& world) {
  const auto let_go = [this](const Table<Ride>::Row& row) {
    const Grip* grip = physics_.GripOf(row.id);
    return grip == nullptr || (grip->mode == Mode::kFree && !physics_.DefOf(row.id)->follows);
  };
  std::vector<EntityId> dropped;
  for (const Table<Ride>::Row& row : rides_) {
    if (let_go(row)) dropped.push_back(row.id);
  }
  for (const EntityId id : dropped) rides_.Remove(id);
  for (const EntityId id : physics_.carried()) {
    const Grip& grip = *physics_.GripOf(id);
    if (const Role* role = RoleCarrying(physics_, grip)) {
      Carry(world, id, *role, grip.carrier_from_body);
    } else {
      rides_.Remove(id);
    }
  }
}

}  // namespace afield

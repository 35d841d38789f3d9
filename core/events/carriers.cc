#include "core/events/carriers.h"

#include <vector>

namespace afield {
namespace {

// A tracker that has jumped may overshoot, or jump back, for this long.
constexpr Duration kAfterJump = Milliseconds(250);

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

void Carriers::Carry(EntityId id, const std::optional<Pose>& pose, Time now) {
  const std::optional<BodyState> body = physics_.StateOf(id);
  if (!pose || !body) return rides_.Remove(id);
  const Grip& grip = *physics_.GripOf(id);
  const Ride* ride = rides_.Find(id);
  if (ride == nullptr || ride->marker != grip.marker || ride->role != grip.role) {
    rides_.Add(id, {grip.marker, grip.role, now});
    return physics_.Place(id, *pose);
  }
  if (Distance(pose->position_m, body->world_from_body.position_m) > jump_m_) {
    rides_.Edit(id)->steady_from = now + kAfterJump;
  }
  if (now < ride->steady_from) return physics_.Place(id, *pose);
  physics_.Move(id, *pose);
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
    const Role* role = RoleCarrying(physics_, grip);
    const TrackedPose carrier = role ? world.PoseAt(*role, world.now()) : TrackedPose{};
    const Pose pose = carrier.world_from_body * grip.carrier_from_body;
    Carry(id, carrier.tracked() ? std::optional(pose) : std::nullopt, world.now());
  }
}

}  // namespace afield

#include "core/events/event_detector.h"

#include <algorithm>

#include "core/events/carriers.h"
#include "core/events/contact_events.h"
#include "core/events/marker_events.h"

namespace afield {

struct EventDetector::Parts {
  Parts(const Thresholds& limits, Physics& bodies)
      : thresholds(limits), physics(bodies), carriers(bodies, limits.jump_m) {}

  // Keeps one body with its role, and adds it to `seen` if it is a marker.
  void Follow(const World& world, EntityId id);
  // Ends everything that the body is part of.
  void Withdraw(EntityId id, std::string_view cause);

  Thresholds thresholds;
  Physics& physics;
  std::vector<EntityId> followers;  // The bodies that follow a role, in handle order.
  Carriers carriers;
  MarkerEvents markers;

  // Used within a phase.
  std::vector<SeenMarker> seen;
  EventBatch batch;
};

void EventDetector::Parts::Follow(const World& world, EntityId id) {
  const BodyDef* def = physics.DefOf(id);
  if (def == nullptr || !def->follows) return;
  const TrackedPose role = world.PoseAt(*def->follows, world.now());
  if (!role.tracked()) {
    if (physics.StateOf(id).value_or(BodyState{}).present) Withdraw(id, kCauseLost);
    return physics.SetPresent(id, false);
  }
  carriers.Carry(world, id, *def->follows, {});
  physics.SetPresent(id, true);
  if (def->category == Category::kMarker) {
    seen.push_back({id, role.world_from_body, role.velocity_mps});
  }
}

void EventDetector::Parts::Withdraw(EntityId id, std::string_view cause) {
  const Pose pose = physics.StateOf(id).value_or(BodyState{}).world_from_body;
  markers.Vanish(id, pose.position_m, cause, batch);
  EndTouchesOf({id}, cause, physics, batch);
  carriers.Forget(id);
}

EventDetector::EventDetector(const ValueReader& thresholds, Physics& physics)
    : parts_(std::make_unique<Parts>(ReadThresholds(thresholds), physics)) {
  physics.SetTolerances(parts_->thresholds.tolerances);
}

EventDetector::~EventDetector() = default;

std::vector<EventType> EventDetector::Types() { return BodyEventTypes(); }

void EventDetector::AfterTracking(World& world) {
  Parts& parts = *parts_;
  parts.seen.clear();
  for (const EntityId id : parts.followers) parts.Follow(world, id);
  parts.markers.Update(parts.seen, parts.thresholds, world.level().rate.period_s(), parts.batch);
  parts.batch.RaiseAll(world);
}

void EventDetector::BeforePhysics(World& world) { parts_->carriers.CarryLoads(world); }

void EventDetector::AfterPhysics(World& world) {
  AddContactEvents(parts_->physics, parts_->thresholds, parts_->batch);
  parts_->batch.RaiseAll(world);
}

void EventDetector::OnSpawn(World& /*world*/, EntityId id) {
  if (!parts_->physics.DefOf(id)->follows) return;
  std::vector<EntityId>& followers = parts_->followers;
  followers.insert(std::lower_bound(followers.begin(), followers.end(), id), id);
}

void EventDetector::OnDestroy(World& world, EntityId id) {
  std::erase(parts_->followers, id);
  parts_->Withdraw(id, kCauseDestroyed);
  parts_->batch.RaiseAll(world);
}

void EventDetector::OnGeometryRemoved(World& world, int chunk) {
  EndTouchesOf({.chunk = chunk}, kCauseDestroyed, parts_->physics, parts_->batch);
  parts_->batch.RaiseAll(world);
}

void EventDetector::Visit(StateVisitor& state) {
  if (!state.written_only()) state.Field("followers", parts_->followers);
  state.Field("carriers", parts_->carriers);
  state.Field("markers", parts_->markers);
}

}  // namespace afield

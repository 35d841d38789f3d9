#include "live_stage.h"

#include <algorithm>
#include <array>
#include <utility>

#include "known_names.h"
#include "shapes.h"

namespace afield::stage {

LiveStage::LiveStage(const Script& script, uint64_t seed)
    : script_(script), random_(seed, "stage"), objects_(script) {
  for (const Counter& counter : script.counters) counts_.by_name[counter.name] = counter.start;
}

void LiveStage::Enter(World& world) {
  world_ = &world;
  if (tick_ != world.tick()) spawns_ = 0;
  tick_ = world.tick();
}

void LiveStage::Populate() {
  std::vector<EntityId> ids;
  for (const PlacedObject& object : script_.objects) {
    ids.push_back(Create(object.object_class, object.name, object.properties, object.pose));
    if (ids.back()) world_->Raise(Event("spawned", ids.back()));
  }
  Bodies& bodies = world_->bodies();
  for (const PlacedJoint& joint : script_.joints) {
    JointDef def = joint.def;
    def.body = ids[joint.object];
    if (joint.other) def.other = ids[*joint.other];
    if (def.other || !joint.other) bodies.Join(def);
  }
  for (size_t i = 0; i < ids.size(); ++i) {
    const PlacedObject& object = script_.objects[i];
    if (object.held_by) bodies.Hold(ids[i], *object.held_by, object.offset.value_or(Pose{}));
    const EntityId marker = world_->Find(object.supported_by);
    const BodyDef* plate = BodyOf(marker);
    if (object.supported_by.empty() || plate == nullptr) continue;
    const double height_m =
        ExtentOf(plate->shape).high_m.z - ExtentOf(object.properties.body.shape).low_m.z;
    bodies.Support(ids[i], marker, object.offset.value_or(Pose{kUp * height_m}));
  }
}

void LiveStage::RingTimers() {
  for (const Timers::Rung& timer : timers_.TakeDue(world_->now())) {
    if (timer.event == kExpiry) {
      Remove(timer.id);
    } else if (world_->Exists(timer.id)) {
      world_->Raise(Event(timer.event, timer.id));
    }
  }
}

void LiveStage::Visit(StateVisitor& state) {
  state.Field("random", random_);
  state.Field("objects", objects_);
  state.Field("timers", timers_);
  if (script_.has_fences) state.Field("fences", fences_);
  if (!script_.counters.empty()) state.Field("counters", counts_);
  if (state.restoring()) tick_ = -1;
}

void LiveStage::Counts::Visit(StateVisitor& state) {
  for (auto& [name, count] : by_name) {
    state.Field(name, count);
    if (std::abs(static_cast<double>(count)) > kLargestCount) state.Refuse();
  }
}

bool LiveStage::Matches(EntityId id, const Filter& filter) const {
  return objects_.ClassOf(*world_, id) != nullptr && objects_.Matches(*world_, {id}, filter);
}

std::string_view LiveStage::StateOf(EntityId id) const {
  const StageObject* object = objects_.Find(*world_, id);
  return object ? std::string_view(object->state) : std::string_view();
}

std::vector<EntityId> LiveStage::FindAll(const Filter& filter) const {
  std::vector<EntityId> found;
  for (const auto& row : objects_.living()) {
    if (world_->Exists(row.id) && Matches(row.id, filter)) found.push_back(row.id);
  }
  return found;
}

std::vector<EntityId> LiveStage::ContentsOf(EntityId container) const {
  const BodyDef* body = BodyOf(container);
  if (body == nullptr) return {};
  const Extent inside = ExtentOf(body->shape);
  const Pose container_from_world = Inverse(PoseOf(container));
  std::vector<EntityId> contents = FindAll({.category = Category::kActor});
  std::erase_if(contents, [&](EntityId id) {
    return inside.DistanceTo(container_from_world * PoseOf(id).position_m) > 0 ||
           ExtentOf(BodyOf(id)->shape).volume_m3() >= inside.volume_m3();
  });
  return contents;
}

std::vector<EntityId> LiveStage::LoadOf(EntityId marker) const {
  std::vector<EntityId> load = FindAll({.mode = Mode::kSupported});
  std::erase_if(load, [&](EntityId id) { return world_->bodies().GripOf(id)->marker != marker; });
  return load;
}

EntityId LiveStage::Spawn(std::string_view object_class, const Pose& pose, Vec3 velocity_mps) {
  const std::optional<size_t> found = script_.FindClass(object_class);
  if (!found || MakeRoom(1, object_class) == 0) return {};
  Properties properties = script_.classes[*found].properties;
  properties.body.velocity_mps = pose.orientation * properties.body.velocity_mps + velocity_mps;
  const EntityId id = Create(*found, "", properties, pose);
  if (id) world_->Raise(Event("spawned", id));
  return id;
}

void LiveStage::Destroy(EntityId id) {
  if (BodyOf(id) == nullptr) return;
  world_->Raise(Event("destroyed", id));
  Remove(id);
}

void LiveStage::SetState(EntityId id, std::string_view state) {
  if (BodyOf(id) == nullptr || StateOf(id) == state) return;
  const ObjectClass* object_class = objects_.ClassOf(*world_, id);
  if (object_class == nullptr || !Contains(object_class->states, state)) return;
  objects_.Edit(id)->state = state;
  world_->Raise(Event("state_changed", id).With("state", state));
}

void LiveStage::SetGrip(EntityId id, const Grip& grip) {
  if (BodyOf(id) == nullptr) return;
  Bodies& bodies = world_->bodies();
  const Grip before = *bodies.GripOf(id);
  if (grip.mode == Mode::kFree) bodies.Release(id);
  if (grip.mode == Mode::kSupported) bodies.Support(id, grip.marker, grip.carrier_from_body);
  if (grip.mode == Mode::kHeld) bodies.Hold(id, grip.role, grip.carrier_from_body);
  const Grip& after = *bodies.GripOf(id);
  if (after.mode == before.mode && after.marker == before.marker && after.role == before.role)
    return;
  constexpr std::array<std::string_view, 3> kModes = {"free", "supported", "held"};
  world_->Raise(Event("mode_changed", id, after.marker)
                    .With("mode", kModes[static_cast<size_t>(after.mode)]));
}

void LiveStage::StartTimer(EntityId id, std::string_view event, Duration delay) {
  if (BodyOf(id) == nullptr || !Contains(script_.own_events, event)) return;
  timers_.Start(id, event, world_->now() + delay);
}

void LiveStage::StopTimer(EntityId id, std::string_view event) {
  if (event != kExpiry) timers_.Stop(id, event);
}

int64_t LiveStage::CountOf(std::string_view counter) const {
  const auto found = counts_.by_name.find(counter);
  return found != counts_.by_name.end() ? found->second : 0;
}

void LiveStage::SetCount(std::string_view counter, int64_t value, EntityId by) {
  constexpr auto kLargest = static_cast<int64_t>(kLargestCount);
  value = std::clamp(value, -kLargest, kLargest);
  const auto found = counts_.by_name.find(counter);
  if (found == counts_.by_name.end() || std::exchange(found->second, value) == value) return;
  Event event("counted");
  event.subject = objects_.AsParticipant(*world_, by);
  world_->Raise(std::move(event).With("counter", counter).With("value", value));
}

const BodyDef* LiveStage::BodyOf(EntityId id) const {
  return objects_.living().Find(id) ? world_->bodies().DefOf(id) : nullptr;
}

size_t LiveStage::MakeRoom(size_t wanted, std::string_view object_class) {
  const auto left = [](size_t cap, size_t used) { return cap - std::min(cap, used); };
  const size_t granted = std::min({wanted, left(script_.max_objects, objects_.living().size()),
                                   left(script_.max_spawns_per_tick, spawns_)});
  spawns_ += granted;
  if (granted < wanted) {
    world_->Raise(
        Event("spawn_refused").With("class", object_class).With("count", wanted - granted));
  }
  return granted;
}

EntityId LiveStage::Create(size_t object_class, const std::string& name,
                           const Properties& properties, const Pose& pose) {
  const bool fragment = properties.body.category == Category::kNone;
  BodyDef body = properties.body;
  if (body.shape.empty() && properties.geofence_m > 0) {
    constexpr double kDiscM = 0.02;
    body.shape = {{Cylinder{std::max(properties.geofence_m, kDiscM), kDiscM}}};
  }
  const EntityId id = world_->Spawn(
      {fragment ? "fragment" : script_.classes[object_class].name, name, pose, std::move(body)});
  if (!id) return id;
  if (properties.geofence_m > 0) fences_.Add(id, properties.geofence_m);
  objects_.Add(id, {static_cast<uint32_t>(object_class), properties.state, properties.colour,
                    properties.visible, properties.grabbable && !fragment, fragment});
  return id;
}

void LiveStage::Remove(EntityId id) {
  if (const BodyDef* body = BodyOf(id); body && body->category == Category::kMarker) {
    for (const EntityId load : LoadOf(id)) SetGrip(load, {});
  }
  objects_.Bury(*world_, id);
  timers_.StopAll(id);
  fences_.Remove(id);
  world_->Destroy(id);
}

}  // namespace afield::stage

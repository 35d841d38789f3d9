#include "core/physics/physics.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/physics/body_set.h"
#include "core/physics/casts.h"
#include "core/physics/stepper.h"

namespace afield {
namespace {

Pose Tidied(const Pose& pose) { return {pose.position_m, Normalized(pose.orientation)}; }

class BulletPhysics final : public Physics {
 public:
  explicit BulletPhysics(const Level& level)
      : level_(level), set_(level), stepper_(level, world_, touches_) {
    Rebuild();
  }

  const BodyDef* DefOf(EntityId id) const override {
    const Body* body = Find(id);
    return body ? &body->def : nullptr;
  }

  const Grip* GripOf(EntityId id) const override {
    const Body* body = Find(id);
    return body ? &body->grip : nullptr;
  }

  std::optional<BodyState> StateOf(EntityId id) const override {
    const Body* body = Find(id);
    if (body == nullptr) return std::nullopt;
    return BodyState{body->pose, body->twist.velocity_mps, body->twist.spin_radps,
                     body->awake && body->motion() != Motion::kStatic, body->present};
  }

  std::span<const EntityId> ids() const override { return set_.ids(); }
  std::span<const EntityId> carried() const override { return carried_; }

  bool Add(EntityId id, const BodyDef& def, const Pose& pose) override {
    if (!id || Find(id) || !IsPlaceable(pose) || FindMistake(def)) return false;
    BodyRecord record{.id = id, .def = def, .present = !def.follows, .pose = Tidied(pose)};
    if (def.motion == Motion::kDynamic) {
      record.twist = Twist{def.velocity_mps, def.spin_radps}.Limited();
    }
    record.fall_from_m = pose.position_m.z;
    Body& body = set_.Add(std::move(record));
    Enter(body);
    return true;
  }

  void Remove(EntityId id) override {
    Body* body = Find(id);
    if (body == nullptr) return;
    for (const EntityId load : std::vector(carried_)) {
      if (Find(load)->grip.marker == id) Release(load);
    }
    Leave(*body);
    touches_.EndAll(*body);
    std::erase(carried_, id);
    set_.Remove(*body);
  }

  void Move(EntityId id, const Pose& pose) override {
    Body* body = Find(id);
    if (body == nullptr || !IsPlaceable(pose)) return;
    if (body->motion() != Motion::kKinematic || !body->present) return Place(id, pose);
    const Pose target = Tidied(pose);
    if (!body->target && target == body->pose) return;
    body->target = target;
    body->measured.reset();
    Wake(*body);
  }

  void Carry(EntityId id, const Pose& pose, Vec3 velocity_mps, Vec3 spin_radps) override {
    constexpr double kRoundingPerS = 1e-9;
    Move(id, pose);
    Body* body = Find(id);
    if (body == nullptr || body->motion() != Motion::kKinematic || !body->present) return;
    const double rate_per_s = Length(velocity_mps) + Length(spin_radps);
    if (!std::isfinite(rate_per_s) || (!body->target && rate_per_s < kRoundingPerS)) return;
    // It is under way even in a tick that brings no new pose.
    body->target = body->target.value_or(body->pose);
    body->measured = Twist{velocity_mps, spin_radps}.Limited();
    Wake(*body);
  }

  void Place(EntityId id, const Pose& pose) override {
    Body* body = Find(id);
    if (body == nullptr || !IsPlaceable(pose)) return;
    Leave(*body);
    body->pose = Tidied(pose);
    body->target.reset();
    body->fall_from_m = pose.position_m.z;
    if (!body->dynamic()) body->twist = body->carried = {};
    Enter(*body);
  }

  void SetPresent(EntityId id, bool present) override {
    Body* body = Find(id);
    if (body == nullptr || !body->def.follows || body->present == present) return;
    body->present = present;
    Place(id, body->pose);
  }

  void RemakeChunk(int chunk) override {
    const auto index = static_cast<size_t>(chunk);
    Body* old = set_.Find(Party{.chunk = chunk});
    if (old != nullptr) Leave(*old);
    if (index < level_.geometry.size() && !level_.geometry[index].triangles.empty()) {
      Body& body = set_.SetChunk(chunk, level_.geometry[index]);
      WakeNeighbours(body);
      world_.Insert(body);
      stale_ = true;
    } else if (old != nullptr) {
      touches_.EndAll(*old);
      set_.RemoveChunk(chunk);
    }
  }

  void ApplyImpulse(EntityId id, Vec3 impulse_ns, Vec3 point_m) override {
    const Body* body = Find(id);
    if (body == nullptr || !body->dynamic()) return;
    const Vec3 angular = Cross(point_m - body->pose.position_m, impulse_ns);
    const Vec3 spin_radps = FromBullet(body->rigid->getInvInertiaTensorWorld() * ToBullet(angular));
    SetVelocity(id, body->twist.velocity_mps + impulse_ns / body->def.mass_kg,
                body->twist.spin_radps + spin_radps);
  }

  void SetVelocity(EntityId id, Vec3 velocity_mps, Vec3 spin_radps) override {
    Body* body = Find(id);
    if (body == nullptr || !body->dynamic()) return;
    if (!std::isfinite(Length(velocity_mps) + Length(spin_radps))) return;
    body->twist = Twist{velocity_mps, spin_radps}.Limited();
    Wake(*body);
  }

  void Support(EntityId id, EntityId marker, const Pose& marker_from_body) override {
    const BodyDef* carrier = DefOf(marker);
    if (carrier == nullptr || carrier->category != Category::kMarker) return;
    SetGrip(id,
            {.mode = Mode::kSupported, .marker = marker, .carrier_from_body = marker_from_body});
  }

  void Hold(EntityId id, const Role& role, const Pose& role_from_body) override {
    SetGrip(id, {.mode = Mode::kHeld, .role = role, .carrier_from_body = role_from_body});
  }

  void Release(EntityId id) override { SetGrip(id, {}); }

  void CancelResponse(EntityId subject, EntityId object) override {
    for (const Contact& contact : report_.contacts) {
      const auto ends = std::pair(contact.pair.subject.entity, contact.pair.object.entity);
      if (ends != std::pair(subject, object) && ends != std::pair(object, subject)) continue;
      Body* first = set_.Find(contact.pair.subject);
      Body* second = set_.Find(contact.pair.object);
      if (!first || !second || second->sensor() || touches_.IsPassing(*first, *second)) continue;
      touches_.LetPass(*first, *second);
      for (Body* body : {first, second}) {
        if (!body->dynamic() || !body->stirred) continue;
        body->twist = body->before;
        Place(body->id, body->pose_before);
      }
    }
  }

  void Step() override {
    ClearReport();
    if (!restless_) return;
    stale_ = true;
    restless_ = stepper_.Step(set_.bodies(), tolerances_, report_);
    for (Body* body : stepper_.changed()) set_.MarkChanged(*body, Body::Change::kMotion);
    // A flow pushes only what is awake, so that a body which it pins to a wall can sleep.
    for (const Contact& contact : report_.contacts) {
      Body* subject = set_.Find(contact.pair.subject);
      const BodyDef* object = DefOf(contact.pair.object.entity);
      if (object && object->category == Category::kFlow && subject->dynamic()) Wake(*subject);
    }
  }

  void RebuildCaches() override {
    ClearReport();
    if (stale_) Rebuild();
  }

  void SetTolerances(const Tolerances& tolerances) override { tolerances_ = tolerances; }
  const StepReport& report() const override { return report_; }

  std::vector<TouchingPair> EndTouches(Party party) override {
    const Body* body = set_.Find(party);
    return body ? touches_.EndAll(*body) : std::vector<TouchingPair>{};
  }

  std::optional<CastHit> FirstHit(const Cast& cast) const override {
    return CastThrough(world_, level_.ground_m, cast);
  }

  std::optional<std::string> FindBrokenBody() const override {
    if (!restless_) return std::nullopt;
    for (const std::unique_ptr<Body>& body : set_.bodies()) {
      if (!body->awake || body->IsSound()) continue;
      return Cat("the body of entity ", body->id.index,
                 " has a pose or velocity that is not finite");
    }
    return std::nullopt;
  }

  void Visit(StateVisitor& state) override {
    if (state.restoring()) world_.Clear();
    state.Field("restless", restless_);
    state.Field("bodies", set_);
    state.Field("touches", touches_);
    if (!state.restoring()) return;
    ClearReport();
    carried_.clear();
    for (const std::unique_ptr<Body>& body : set_.bodies()) {
      if (body->grip.mode != Mode::kFree) carried_.push_back(body->id);
    }
    touches_.Link(set_);
    Rebuild();
  }

 private:
  Body* Find(EntityId id) const { return set_.Find(id); }

  void Wake(Body& body) {
    if (!body.stirred || body.dynamic()) stepper_.Disturb();
    body.awake = restless_ = stale_ = true;
    body.still_s = 0;
    set_.MarkChanged(body, Body::Change::kMotion);
  }

  // What rested on a body that has gone would otherwise float.
  void WakeNeighbours(const Body& body) {
    world_.ForBodiesNear(body, [&](Body& other) {
      if (other.dynamic()) Wake(other);
    });
  }

  // A change of place or mode takes a body out of the world, and puts it in afresh.
  void Leave(Body& body) {
    stepper_.Disturb();
    stale_ = true;
    if (!body.rigid) return;
    world_.Erase(body);
    WakeNeighbours(body);
  }

  void Enter(Body& body) {
    stepper_.Disturb();
    body.path = {body.pose};
    Wake(body);
    set_.MarkChanged(body, Body::Change::kAll);
    if (!body.present || body.sensor()) return;
    if (!body.dynamic()) WakeNeighbours(body);
    world_.Insert(body);
  }

  void SetGrip(EntityId id, Grip grip) {
    Body* body = Find(id);
    if (!body || body->def.motion != Motion::kDynamic || !IsPlaceable(grip.carrier_from_body))
      return;
    const bool was_free = body->grip.mode == Mode::kFree;
    const bool free = grip.mode == Mode::kFree;
    grip.carrier_from_body = Tidied(grip.carrier_from_body);
    body->grip = std::move(grip);
    set_.MarkChanged(*body, Body::Change::kAll);
    if (free == was_free) return;
    Leave(*body);
    body->twist = body->before = std::exchange(body->carried, {});
    body->target.reset();
    Enter(*body);
    std::erase(carried_, id);
    if (!free) carried_.insert(std::lower_bound(carried_.begin(), carried_.end(), id), id);
  }

  void ClearReport() {
    report_.contacts.clear();
    report_.partings.clear();
    report_.falls.clear();
  }

  // Bullet's results depend on the order and contents of its caches. Afterwards those depend only
  // on the records, so a run that gets here and a run restored from here go on alike.
  void Rebuild() {
    stepper_.Disturb();
    world_.Clear();
    for (const std::unique_ptr<Body>& chunk : set_.geometry()) world_.Insert(*chunk);
    for (const std::unique_ptr<Body>& body : set_.bodies()) {
      body->path = {body->pose};
      body->before = {};
      if (!body->present || body->sensor()) continue;
      world_.Insert(*body);
      if (body->dynamic()) body->rigid->forceActivationState(ACTIVE_TAG);
    }
    // A sleeper with no contacts would fall through its shelf in the step that it is struck.
    world_.FindPairs();
    world_.FindContacts();
    for (const std::unique_ptr<Body>& body : set_.bodies()) {
      if (body->rigid) body->rigid->forceActivationState(ISLAND_SLEEPING);
    }
    stale_ = false;
  }

  const Level& level_;
  Tolerances tolerances_;
  BodySet set_;  // Outlives the world, which refers to its bodies.
  std::vector<EntityId> carried_;
  DynamicsWorld world_;
  Touches touches_;
  Stepper stepper_;
  StepReport report_;

  bool restless_ = false;  // The next step has something to do.
  bool stale_ = false;     // Something has happened since the last rebuild.
};

}  // namespace

std::unique_ptr<Physics> Physics::Create(const Level& level) {
  return std::make_unique<BulletPhysics>(level);
}

}  // namespace afield

#include "core/events/contact_events.h"

#include <algorithm>

namespace afield {
namespace {

Category CategoryOf(const Physics& physics, Party party) {
  const BodyDef* def = party.entity ? physics.DefOf(party.entity) : nullptr;
  return def ? def->category : Category::kSurface;
}

double ClosingSpeedOf(const Contact& contact) { return std::max(0.0, contact.closing_mps()); }

double MomentumOf(const Physics& physics, const Contact& contact) {
  const BodyDef* subject = physics.DefOf(contact.pair.subject.entity);
  return subject ? subject->mass_kg * ClosingSpeedOf(contact) : 0;
}

void AddImpact(BodyEvent kind, const Physics& physics, const Contact& contact, EventBatch& batch) {
  batch.Add(kind, contact.pair.subject, contact.pair.object)
      .With("point_m", contact.point_m)
      .With("normal", contact.normal)
      .With("speed_mps", ClosingSpeedOf(contact))
      .With("momentum_ns", MomentumOf(physics, contact))
      .With("impulse_ns", contact.impulse_ns);
}

// It is the same whether the actor comes down or the marker comes up.
void AddIfEncroaching(const Physics& physics, const Contact& onto_marker, EventBatch& batch) {
  const EntityId marker = onto_marker.pair.object.entity;
  const Grip* grip = physics.GripOf(onto_marker.pair.subject.entity);
  if (grip->mode == Mode::kSupported && grip->marker == marker) return;
  const Quat facing = physics.StateOf(marker).value_or(BodyState{}).world_from_body.orientation;
  if (IsOnTop(onto_marker.normal, facing * kUp)) {
    AddImpact(BodyEvent::kEncroached, physics, onto_marker, batch);
  }
}

void AddBeginning(const Physics& physics, const Thresholds& thresholds, const Contact& contact,
                  EventBatch& batch) {
  const Category subject = CategoryOf(physics, contact.pair.subject);
  const Category object = CategoryOf(physics, contact.pair.object);
  if (object == Category::kVolume || object == Category::kFlow) {
    const BodyEvent kind = object == Category::kFlow ? BodyEvent::kInPath : BodyEvent::kEntered;
    batch.Add(kind, contact.pair.subject, contact.pair.object)
        .With("point_m", contact.point_m)
        .With("speed_mps", Length(contact.velocity_mps));
    return;
  }
  if (contact.first) {
    const bool hard = MomentumOf(physics, contact) >= thresholds.hit_momentum_ns;
    AddImpact(hard ? BodyEvent::kHit : BodyEvent::kTouched, physics, contact, batch);
  }
  if (subject == Category::kActor && object == Category::kSurface) {
    const BodyEvent kind = IsOnTop(contact.normal) ? BodyEvent::kLanded : BodyEvent::kBumped;
    AddImpact(kind, physics, contact, batch);
  } else if (subject == Category::kActor && object == Category::kMarker) {
    AddIfEncroaching(physics, contact, batch);
  } else if (subject == Category::kMarker && object == Category::kActor) {
    AddIfEncroaching(physics, contact.Reversed(), batch);
  }
}

Event& AddEnding(const Physics& physics, const TouchingPair& pair, EventBatch& batch) {
  switch (CategoryOf(physics, pair.object)) {
    case Category::kVolume:
      return batch.Add(BodyEvent::kLeftVolume, pair.subject, pair.object);
    case Category::kFlow:
      return batch.Add(BodyEvent::kOutOfPath, pair.subject, pair.object);
    default:
      return batch.Add(BodyEvent::kSeparated, pair.subject, pair.object);
  }
}

}  // namespace

void AddContactEvents(const Physics& physics, const Thresholds& thresholds, EventBatch& batch) {
  const StepReport& report = physics.report();
  for (const Contact& contact : report.contacts) AddBeginning(physics, thresholds, contact, batch);
  for (const TouchingPair& pair : report.partings) AddEnding(physics, pair, batch);
  for (const BrokenJoint& joint : report.breaks) {
    Event& event = joint.other ? batch.Add(BodyEvent::kJointBroke, {joint.body}, {joint.other})
                               : batch.Add(BodyEvent::kJointBroke, {joint.body});
    event.With("joint", joint.name)
        .With("point_m", joint.point_m)
        .With("force_n", joint.force_n)
        .With("torque_nm", joint.torque_nm);
  }
  for (const EntityId actor : report.falls) {
    const BodyState state = physics.StateOf(actor).value_or(BodyState{});
    batch.Add(BodyEvent::kFell, {actor})
        .With("point_m", state.world_from_body.position_m)
        .With("speed_mps", Length(state.velocity_mps));
  }
}

void EndTouchesOf(Party party, std::string_view cause, Physics& physics, EventBatch& batch) {
  for (const TouchingPair& pair : physics.EndTouches(party)) {
    AddEnding(physics, pair, batch).With("cause", cause);
  }
}

}  // namespace afield

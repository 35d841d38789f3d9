#include "core/physics/touches.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "core/physics/gap.h"

namespace afield {
namespace {

// A resting body's distance hovers around zero, so a touch begins a little early.
constexpr double kTouchDistanceM = 0.001;
// A body that touches a surface meets another of its faces only by running into it this fast.
constexpr double kNewFaceSpeedMps = 0.2;
// This many release distances are more than any jitter, so the touch ends without delay.
constexpr double kClearlyApart = 5;

std::pair<uint64_t, uint64_t> KeyOf(const Body& first, const Body& second) {
  return std::minmax({first.rank(), second.rank()});
}

Vec3 VelocityBefore(const Body& body, Vec3 point_m) {
  return body.before.At(point_m - body.path.start.position_m);
}

// Bullet also holds points that are near but apart, and the solver may push on one of those to stop
// a body just as it arrives.
bool IsTouching(const btManifoldPoint& point) {
  return point.getDistance() <= kTouchDistanceM || point.getAppliedImpulse() > 0;
}

Contact ContactAt(const btPersistentManifold& manifold, int index, const Body& subject) {
  const Body& first = Body::Of(manifold.getBody0());
  const Body& second = Body::Of(manifold.getBody1());
  const btManifoldPoint& point = manifold.getContactPoint(index);
  const Vec3 point_m = FromBullet(point.getPositionWorldOnB());
  const Contact contact{
      .pair = {first.party(), second.party()},
      .point_m = point_m,
      .normal = FromBullet(point.m_normalWorldOnB),
      .velocity_mps = VelocityBefore(first, point_m) - VelocityBefore(second, point_m),
      .impulse_ns = point.getAppliedImpulse()};
  return &first == &subject ? contact : contact.Reversed();
}

// Keeps the point that closes fastest, and sums the impulses.
void Gather(std::optional<Contact>& gathered, const Contact& contact) {
  const double impulse_ns = contact.impulse_ns + (gathered ? gathered->impulse_ns : 0);
  if (!gathered || contact.closing_mps() > gathered->closing_mps()) gathered = contact;
  gathered->impulse_ns = impulse_ns;
}

// Scenery never acts. Otherwise the faster does, and of two alike the one on top.
bool IsSubject(const Body& first, const Body& second, const Contact& contact) {
  const auto acts = [](const Body& body) { return body.def.category <= Category::kMarker; };
  if (acts(first) != acts(second)) return acts(first);
  const double first_mps = -Dot(VelocityBefore(first, contact.point_m), contact.normal);
  const double second_mps = Dot(VelocityBefore(second, contact.point_m), contact.normal);
  return first_mps != second_mps ? first_mps > second_mps : contact.normal.z >= 0;
}

bool Notices(const Body& sensor, const Body& body) {
  return body.def.category == Category::kActor ||
         (body.def.category == Category::kMarker && sensor.def.category == Category::kVolume);
}

// A quick answer for most of the bodies in a volume: is the middle of one inside a box or sphere?
bool IsPlainlyInside(const Body& body, const Body& sensor) {
  const ShapePart& part = sensor.def.shape[0];
  const Vec3 middle_m = body.pose * body.collider->parts()[0].core_m;
  const Vec3 local_m = FromBullet(sensor.collider->parts()[0].body_from_part.invXform(
      ToBullet(Inverse(sensor.pose) * middle_m)));
  if (const auto* sphere = std::get_if<Sphere>(&part.primitive)) {
    return Length(local_m) <= sphere->radius_m;
  }
  const auto* box = std::get_if<Box>(&part.primitive);
  return box && 2 * std::abs(local_m.x) <= box->size_m.x &&
         2 * std::abs(local_m.y) <= box->size_m.y && 2 * std::abs(local_m.z) <= box->size_m.z;
}

}  // namespace

void Touches::Touch::Visit(StateVisitor& state) {
  state.Field("subject", pair.subject.entity);
  state.Field("subject_chunk", pair.subject.chunk);
  state.Field("object", pair.object.entity);
  state.Field("object_chunk", pair.object.chunk);
  state.Field("passing", passing);
  state.Field("on_top", on_top);
  state.Field("beside", beside);
  state.Field("apart_s", apart_s);
}

const Touches::Touch* Touches::Find(const Body& first, const Body& second) const {
  const auto key = KeyOf(first, second);
  const auto found = std::partition_point(touches_.begin(), touches_.end(),
                                          [&](const Touch& touch) { return touch.key < key; });
  return found != touches_.end() && found->key == key ? &*found : nullptr;
}

void Touches::LetPass(const Body& first, const Body& second) {
  const Touch* touch = Find(first, second);
  if (touch == nullptr) return;
  touches_[static_cast<size_t>(touch - touches_.data())].passing = true;
  any_passing_ = true;
}

bool Touches::IsPassing(const Body& first, const Body& second) const {
  const Touch* touch = any_passing_ ? Find(first, second) : nullptr;
  return touch != nullptr && touch->passing;
}

void Touches::DropPassingContacts(const DynamicsWorld& world) const {
  if (!any_passing_) return;
  for (btPersistentManifold* manifold : world.manifolds()) {
    if (IsPassing(Body::Of(manifold->getBody0()), Body::Of(manifold->getBody1()))) {
      manifold->clearManifold();
    }
  }
}

void Touches::NoteMeeting(Body& first, Body& second, Vec3 point_m, Vec3 normal, Vec3 velocity_mps,
                          double impulse_ns) {
  if (!first.watched() || !second.watched()) return;
  sightings_.push_back({KeyOf(first, second), static_cast<uint32_t>(sightings_.size()),
                        static_cast<uint32_t>(meetings_.size()), nullptr});
  meetings_.push_back({&first, &second,
                       Contact{.pair = {first.party(), second.party()},
                               .point_m = point_m,
                               .normal = normal,
                               .velocity_mps = velocity_mps,
                               .impulse_ns = impulse_ns}});
}

void Touches::SightSensor(const DynamicsWorld& world, Body& sensor) {
  world.ForBodiesNear(sensor, [&](Body& body) {
    if (!Notices(sensor, body) || !(body.stirred || sensor.stirred) || Find(body, sensor)) return;
    std::optional<Meeting> meeting = FirstMeeting(body, sensor, SweptShape::kWhole);
    // A sweep may stop short of an overlap that is shallow at its very end.
    if (!meeting && AreWithin(body, sensor, 0)) meeting = Meeting{1, {0, body.pose.position_m}};
    if (!meeting) return;
    NoteMeeting(body, sensor, meeting->gap.point_m, meeting->gap.normal,
                body.twist.velocity_mps - sensor.twist.velocity_mps, 0);
  });
}

void Touches::Begin(Sightings sightings, StepReport& report) {
  const Sighting& any = sightings.front();
  Body* first = any.manifold ? &Body::Of(any.manifold->getBody0()) : meetings_[any.meeting].first;
  Body* second = any.manifold ? &Body::Of(any.manifold->getBody1()) : meetings_[any.meeting].second;
  std::optional<Contact> contact;
  for (const Sighting& sighting : sightings) {
    if (sighting.manifold == nullptr) {
      const NotedMeeting& noted = meetings_[sighting.meeting];
      Gather(contact, noted.first == first ? noted.contact : noted.contact.Reversed());
      continue;
    }
    for (int i = 0; i < sighting.manifold->getNumContacts(); ++i) {
      if (!IsTouching(sighting.manifold->getContactPoint(i))) continue;
      Gather(contact, ContactAt(*sighting.manifold, i, *first));
    }
  }
  if (!contact) return;
  if (!IsSubject(*first, *second, *contact)) {
    std::swap(first, second);
    contact = contact->Reversed();
  }
  const bool on_top = IsOnTop(contact->normal);
  next_.push_back({.pair = contact->pair,
                   .on_top = on_top,
                   .beside = !on_top,
                   .subject = first,
                   .object = second,
                   .key = any.key});
  report.contacts.push_back(*contact);
}

// One mesh may be both the floor that a body slides on and the wall that stops it.
void Touches::NoticeNewFace(Touch& touch, Sightings sightings, StepReport& report) const {
  bool on_top = false;
  bool beside = false;
  std::optional<Contact> met;
  for (const Sighting& sighting : sightings) {
    if (sighting.manifold == nullptr) continue;
    const double sign = &Body::Of(sighting.manifold->getBody0()) == touch.subject ? 1 : -1;
    for (int i = 0; i < sighting.manifold->getNumContacts(); ++i) {
      const btManifoldPoint& point = sighting.manifold->getContactPoint(i);
      const bool top = IsOnTop(FromBullet(point.m_normalWorldOnB) * sign);
      if (!(top ? touch.on_top : touch.beside)) {
        if (point.getAppliedImpulse() <= 0) continue;
        const Contact contact = ContactAt(*sighting.manifold, i, *touch.subject);
        if (contact.closing_mps() < kNewFaceSpeedMps) continue;
        Gather(met, contact);
      }
      (top ? on_top : beside) = true;
    }
  }
  if (on_top || beside) std::tie(touch.on_top, touch.beside) = std::pair(on_top, beside);
  if (!met) return;
  met->first = false;
  report.contacts.push_back(*met);
}

bool Touches::Lasts(Touch& touch, Sightings sightings, const Tolerances& tolerances,
                    double step_s) const {
  const Body& subject = *touch.subject;
  const Body& object = *touch.object;
  if (!subject.present || !object.present) return false;
  if (!subject.stirred && !object.stirred && touch.apart_s == 0) return true;
  const bool tracked = subject.tracked() || object.tracked();
  const double release_m = tracked ? tolerances.tracked_release_m : tolerances.release_m;
  const auto is_close = [&](const Sighting& sighting) {
    if (sighting.manifold == nullptr) return true;
    for (int i = 0; i < sighting.manifold->getNumContacts(); ++i) {
      const btManifoldPoint& point = sighting.manifold->getContactPoint(i);
      if (point.getDistance() <= release_m || IsTouching(point)) return true;
    }
    return false;
  };
  if (std::any_of(sightings.begin(), sightings.end(), is_close) ||
      (object.sensor() && IsPlainlyInside(subject, object)) ||
      AreWithin(subject, object, release_m)) {
    touch.apart_s = 0;
    return true;
  }
  touch.apart_s += step_s;
  return tracked && touch.apart_s < tolerances.tracked_release_s &&
         AreWithin(subject, object, kClearlyApart * release_m);
}

void Touches::SightSensors(const DynamicsWorld& world, std::span<Body* const> sensors) {
  for (Body* sensor : sensors) {
    if (sensor->present) SightSensor(world, *sensor);
  }
}

bool Touches::MayChange(std::span<Body* const> moved) const {
  const auto touches_any = [this](const Body* body) {
    return std::any_of(touches_.begin(), touches_.end(), [body](const Touch& touch) {
      return touch.subject == body || touch.object == body;
    });
  };
  return any_ending_ || !sightings_.empty() || std::any_of(moved.begin(), moved.end(), touches_any);
}

void Touches::Update(const DynamicsWorld& world, const Tolerances& tolerances, double step_s,
                     StepReport& report) {
  for (const btPersistentManifold* manifold : world.manifolds()) {
    if (manifold->getNumContacts() == 0) continue;
    const Body& first = Body::Of(manifold->getBody0());
    const Body& second = Body::Of(manifold->getBody1());
    if (!first.watched() || !second.watched() || !(first.stirred || second.stirred)) continue;
    sightings_.push_back(
        {KeyOf(first, second), static_cast<uint32_t>(sightings_.size()), 0, manifold});
  }
  std::sort(sightings_.begin(), sightings_.end(), [](const Sighting& a, const Sighting& b) {
    return std::tie(a.key, a.order) < std::tie(b.key, b.order);
  });

  any_passing_ = any_ending_ = false;
  auto old = touches_.begin();
  Sightings rest = sightings_;
  while (old != touches_.end() || !rest.empty()) {
    const bool known = old != touches_.end() && (rest.empty() || old->key <= rest.front().key);
    const auto key = known ? old->key : rest.front().key;
    size_t count = 0;
    while (count < rest.size() && rest[count].key == key) ++count;
    const Sightings sightings = rest.first(count);
    rest = rest.subspan(count);
    if (!known) {
      Begin(sightings, report);
      continue;
    }
    Touch& touch = *old++;
    if (!Lasts(touch, sightings, tolerances, step_s)) {
      report.partings.push_back(touch.pair);
      continue;
    }
    if (touch.object->def.category == Category::kSurface) NoticeNewFace(touch, sightings, report);
    any_passing_ = any_passing_ || touch.passing;
    any_ending_ = any_ending_ || touch.apart_s > 0;
    next_.push_back(touch);
  }
  std::swap(touches_, next_);
  next_.clear();
  sightings_.clear();
  meetings_.clear();
}

std::vector<TouchingPair> Touches::EndAll(const Body& body) {
  std::vector<TouchingPair> ended;
  if (!body.watched()) return ended;
  const auto involves = [&](const Touch& touch) {
    return touch.subject == &body || touch.object == &body;
  };
  for (const Touch& touch : touches_) {
    if (involves(touch)) ended.push_back(touch.pair);
  }
  std::erase_if(touches_, involves);
  return ended;
}

void Touches::Visit(StateVisitor& state) {
  // Every change to the set is also an event, which the tick's hash covers.
  if (!state.written_only()) state.Field("pairs", touches_);
}

void Touches::Link(const BodySet& bodies) {
  std::vector<Touch> restored;
  std::swap(restored, touches_);
  for (Touch& touch : restored) {
    touch.subject = bodies.Find(touch.pair.subject);
    touch.object = bodies.Find(touch.pair.object);
    if (touch.subject == nullptr || touch.object == nullptr) continue;
    touch.key = KeyOf(*touch.subject, *touch.object);
    if (touches_.empty() || touches_.back().key < touch.key) touches_.push_back(touch);
  }
  any_passing_ = true;
}

}  // namespace afield

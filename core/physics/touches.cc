#include "core/physics/touches.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <tuple>

#include "core/physics/gap.h"
#include "core/physics/pair_contacts.h"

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

std::vector<Body::Touching>::iterator PlaceIn(Body& body, const Body& other) {
  return std::partition_point(body.touches.begin(), body.touches.end(),
                              [rank = other.rank()](const auto& it) { return it.rank < rank; });
}

double ReleaseOf(const Touch& touch, const Tolerances& tolerances) {
  const bool tracked = touch.subject->tracked() || touch.object->tracked();
  return tracked ? tolerances.tracked_release_m : tolerances.release_m;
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
  const auto acts = [](const Body& body) { return body.category <= Category::kMarker; };
  if (acts(first) != acts(second)) return acts(first);
  const double first_mps = -Dot(VelocityBefore(first, contact.point_m), contact.normal);
  const double second_mps = Dot(VelocityBefore(second, contact.point_m), contact.normal);
  return first_mps != second_mps ? first_mps > second_mps : contact.normal.z >= 0;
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

void Touch::Visit(StateVisitor& state) {
  state.Field("subject", pair.subject.entity);
  state.Field("subject_chunk", pair.subject.chunk);
  state.Field("object", pair.object.entity);
  state.Field("object_chunk", pair.object.chunk);
  state.Field("passing", passing);
  state.Field("on_top", on_top);
  state.Field("beside", beside);
  state.Field("apart_s", apart_s);
}

Touch* Touches::Find(const Body& first, const Body& second) {
  const Body& fewer = first.touches.size() <= second.touches.size() ? first : second;
  const uint64_t rank = (&fewer == &first ? second : first).rank();
  Touch* found = nullptr;
  for (const Body::Touching& touching : fewer.touches) {
    found = touching.rank == rank ? touching.touch : found;
  }
  return found;
}

Touch& Touches::Add(const Touch& touch) {
  if (spare_.empty()) spare_.push_back(&store_.emplace_back());
  Touch& added = *spare_.back() = touch;
  spare_.pop_back();
  touch.subject->touches.insert(PlaceIn(*touch.subject, *touch.object),
                                {touch.object->rank(), &added});
  touch.object->touches.insert(PlaceIn(*touch.object, *touch.subject),
                               {touch.subject->rank(), &added});
  passing_ += touch.passing;
  if (touch.apart_s > 0) ending_.push_back(&added);
  return added;
}

void Touches::Remove(Touch& touch) {
  touch.subject->touches.erase(PlaceIn(*touch.subject, *touch.object));
  touch.object->touches.erase(PlaceIn(*touch.object, *touch.subject));
  passing_ -= touch.passing;
  touch = {};
  spare_.push_back(&touch);
}

void Touches::LetPass(const Body& first, const Body& second) {
  Touch* touch = Find(first, second);
  if (touch != nullptr && !std::exchange(touch->passing, true)) ++passing_;
}

bool Touches::IsPassing(const Body& first, const Body& second) const {
  const Touch* touch = passing_ > 0 ? Find(first, second) : nullptr;
  return touch != nullptr && touch->passing;
}

std::span<btPersistentManifold*> Touches::WithoutPassing(
    std::span<btPersistentManifold*> manifolds) const {
  if (passing_ == 0) return manifolds;
  const auto end = std::remove_if(manifolds.begin(), manifolds.end(), [this](const auto* it) {
    return IsPassing(Body::Of(it->getBody0()), Body::Of(it->getBody1()));
  });
  return {manifolds.begin(), end};
}

void Touches::SightContacts(Manifolds manifolds, const Tolerances& tolerances) {
  ++step_;
  while (!manifolds.empty()) {
    PrefetchAhead(manifolds, 0);
    const btPersistentManifold& any = *manifolds.front();
    size_t count = 1;
    while (count < manifolds.size() && manifolds[count]->getBody0() == any.getBody0() &&
           manifolds[count]->getBody1() == any.getBody1()) {
      ++count;
    }
    SightPair(Body::Of(any.getBody0()), Body::Of(any.getBody1()), manifolds.first(count),
              tolerances);
    manifolds = manifolds.subspan(count);
  }
}

void Touches::SightPair(Body& first, Body& second, Manifolds manifolds,
                        const Tolerances& tolerances) {
  if (!first.watched() || !second.watched()) return;
  Touch* touch = Find(first, second);
  double release_m = tolerances.release_m;
  if (first.motion() == Motion::kKinematic || second.motion() == Motion::kKinematic) {
    release_m = touch ? ReleaseOf(*touch, tolerances) : 0;
  }
  std::optional<Contact> contact;
  for (const btPersistentManifold* manifold : manifolds) {
    for (int i = 0; i < manifold->getNumContacts(); ++i) {
      const btManifoldPoint& point = manifold->getContactPoint(i);
      if (touch == nullptr) {
        if (IsTouching(point)) Gather(contact, ContactAt(*manifold, i, first));
      } else if (point.getDistance() <= release_m || IsTouching(point)) {
        touch->close = step_;
        if (first.category == Category::kSurface || second.category == Category::kSurface) {
          NoticeNewFace(*touch, manifolds);
        }
        return;
      }
    }
  }
  if (contact)
    meetings_.push_back({KeyOf(first, second), meetings_.size(), &first, &second, *contact});
}

// One mesh may be both the floor that a body slides on and the wall that stops it.
void Touches::NoticeNewFace(Touch& touch, Manifolds manifolds) {
  bool on_top = false;
  bool beside = false;
  std::optional<Contact> met;
  for (const btPersistentManifold* manifold : manifolds) {
    const double sign = &Body::Of(manifold->getBody0()) == touch.subject ? 1 : -1;
    for (int i = 0; i < manifold->getNumContacts(); ++i) {
      const btManifoldPoint& point = manifold->getContactPoint(i);
      const bool top = IsOnTop(FromBullet(point.m_normalWorldOnB) * sign);
      if (!(top ? touch.on_top : touch.beside)) {
        if (point.getAppliedImpulse() <= 0) continue;
        const Contact contact = ContactAt(*manifold, i, *touch.subject);
        if (contact.closing_mps() < kNewFaceSpeedMps) continue;
        Gather(met, contact);
      }
      (top ? on_top : beside) = true;
    }
  }
  if (on_top || beside) std::tie(touch.on_top, touch.beside) = std::pair(on_top, beside);
  if (!met) return;
  met->first = false;
  new_faces_.push_back(*met);
}

void Touches::NoteMeeting(Body& first, Body& second, Vec3 point_m, Vec3 normal, Vec3 velocity_mps,
                          double impulse_ns) {
  if (!first.watched() || !second.watched()) return;
  if (Touch* touch = Find(first, second)) {
    touch->close = step_;
    return;
  }
  meetings_.push_back({KeyOf(first, second), meetings_.size(), &first, &second,
                       Contact{.pair = {first.party(), second.party()},
                               .point_m = point_m,
                               .normal = normal,
                               .velocity_mps = velocity_mps,
                               .impulse_ns = impulse_ns}});
}

void Touches::SightSensors(std::span<Body* const> moved) {
  for (Body* mover : moved) {
    for (const auto& [other, pair, apart_until_m] : mover->pairs) {
      if (mover->sensor() ? other->stirred : !other->sensor()) continue;
      Body& sensor = mover->sensor() ? *mover : *other;
      Body& body = mover->sensor() ? *other : *mover;
      if (Find(body, sensor)) continue;
      std::optional<Meeting> meeting = FirstMeeting(body, sensor, SweptShape::kWhole);
      // A sweep may stop short of an overlap that is shallow at its very end.
      if (!meeting && AreWithin(body, sensor, 0)) meeting = Meeting{1, {0, body.pose.position_m}};
      if (!meeting) continue;
      NoteMeeting(body, sensor, meeting->gap.point_m, meeting->gap.normal,
                  body.twist.velocity_mps - sensor.twist.velocity_mps, 0);
    }
  }
}

// All the meetings are of one pair.
void Touches::Begin(std::span<const NotedMeeting> meetings, StepReport& report) {
  Body* first = meetings.front().first;
  Body* second = meetings.front().second;
  std::optional<Contact> gathered;
  for (const NotedMeeting& noted : meetings) {
    Gather(gathered, noted.first == first ? noted.contact : noted.contact.Reversed());
  }
  Contact contact = gathered.value_or(Contact{});
  if (!IsSubject(*first, *second, contact)) {
    std::swap(first, second);
    contact = contact.Reversed();
  }
  const bool on_top = IsOnTop(contact.normal);
  Add({.pair = contact.pair,
       .on_top = on_top,
       .beside = !on_top,
       .subject = first,
       .object = second});
  report.contacts.push_back(contact);
}

bool Touches::Lasts(Touch& touch, const Tolerances& tolerances, double step_s) const {
  const Body& subject = *touch.subject;
  const Body& object = *touch.object;
  if (!subject.present || !object.present) return false;
  const double release_m = ReleaseOf(touch, tolerances);
  if (touch.close == step_ || (object.sensor() && IsPlainlyInside(subject, object)) ||
      AreWithin(subject, object, release_m)) {
    touch.apart_s = 0;
    return true;
  }
  touch.apart_s += step_s;
  return (subject.tracked() || object.tracked()) && touch.apart_s < tolerances.tracked_release_s &&
         AreWithin(subject, object, kClearlyApart * release_m);
}

void Touches::Update(std::span<Body* const> moved, const Tolerances& tolerances, double step_s,
                     StepReport& report) {
  doubtful_.clear();
  const auto consider = [this](Touch* touch) {
    if (touch->close == step_ && touch->apart_s == 0) return;
    if (std::exchange(touch->considered, step_) != step_) doubtful_.push_back(touch);
  };
  for (const Body* body : moved) {
    for (const Body::Touching& touching : body->touches) consider(touching.touch);
  }
  for (Touch* touch : ending_) consider(touch);
  ending_.clear();
  for (Touch* touch : doubtful_) {
    if (!Lasts(*touch, tolerances, step_s)) {
      report.partings.push_back(touch->pair);
      Remove(*touch);
    } else if (touch->apart_s > 0) {
      ending_.push_back(touch);
    }
  }

  std::sort(meetings_.begin(), meetings_.end(), [](const NotedMeeting& a, const NotedMeeting& b) {
    return std::tie(a.key, a.order) < std::tie(b.key, b.order);
  });
  for (std::span<const NotedMeeting> rest = meetings_; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() && rest[count].key == rest.front().key) ++count;
    Begin(rest.first(count), report);
    rest = rest.subspan(count);
  }
  meetings_.clear();
  report.contacts.insert(report.contacts.end(), new_faces_.begin(), new_faces_.end());
  new_faces_.clear();
}

std::vector<TouchingPair> Touches::EndAll(const Body& body) {
  std::vector<TouchingPair> ended;
  while (!body.touches.empty()) {
    Touch& touch = *body.touches.back().touch;
    ended.push_back(touch.pair);
    if (touch.apart_s > 0) std::erase(ending_, &touch);
    Remove(touch);
  }
  return ended;
}

void Touches::Clear(const BodySet& bodies) {
  for (const auto& all : {bodies.geometry(), bodies.bodies()}) {
    for (const std::unique_ptr<Body>& body : all) body->touches.clear();
  }
  store_.clear();
  spare_.clear();
  ending_.clear();
  passing_ = 0;
}

void Touches::Visit(StateVisitor& state) {
  // Every change to the set is also an event, which the tick's hash covers.
  if (state.written_only()) return;
  std::copy_if(store_.begin(), store_.end(), std::back_inserter(listed_),
               [](const Touch& touch) { return touch.subject != nullptr; });
  std::sort(listed_.begin(), listed_.end(), [](const Touch& a, const Touch& b) {
    return KeyOf(*a.subject, *a.object) < KeyOf(*b.subject, *b.object);
  });
  state.Field("pairs", listed_);
  if (!state.restoring()) listed_.clear();
}

void Touches::Link(absl::FunctionRef<Body*(Party)> find) {
  for (Touch& touch : std::exchange(listed_, {})) {
    touch.subject = find(touch.pair.subject);
    touch.object = find(touch.pair.object);
    if (touch.subject == nullptr || touch.object == nullptr || touch.subject == touch.object)
      continue;
    if (!Find(*touch.subject, *touch.object)) Add(touch);
  }
}

}  // namespace afield

#include "core/physics/dynamics_world.h"

#include <algorithm>
#include <utility>

#include "core/physics/joints.h"

namespace afield {
namespace {

// Two bodies that have moved less than this between them keep their contact points.
constexpr double kSamePointsM = 0.0005;
// A body's bounds in the tree allow for this much of its travel.
constexpr double kLookAheadS = 0.2;
// A body is paired with only this many of those that it is deep inside, and asks for others every
// so many steps. A thousand that are spawned in one place would otherwise make half a million
// pairs.
constexpr size_t kMostInside = 8;
constexpr uint8_t kCrowdedWaitSteps = 6;

bool Notices(const Body& sensor, const Body& body) {
  return body.category == Category::kActor ||
         (body.category == Category::kMarker && sensor.category == Category::kVolume);
}

// Two bodies that are not dynamic are compared only if both have a category and one can move.
bool AreSolid(const Body& first, const Body& second) {
  if (first.clip || second.clip || first.sensor() || second.sensor()) return false;
  if (first.dynamic() || second.dynamic()) return true;
  return first.watched() && second.watched() &&
         (first.motion() != Motion::kStatic || second.motion() != Motion::kStatic);
}

bool AreInside(const Body& first, const Body& second) {
  if (!first.dynamic() || !second.dynamic()) return false;
  const ColliderPart& a = first.collider->parts()[0];
  const ColliderPart& b = second.collider->parts()[0];
  const Vec3 apart_m = first.pose * a.core_m - second.pose * b.core_m;
  const double inside_m = 0.9 * (a.core_radius_m + b.core_radius_m);
  return Dot(apart_m, apart_m) < inside_m * inside_m;
}

// If the body is inside too many, leaves in `near` only a few of those, and what is not dynamic. It
// starts after the body's own rank, so that each of a crowd is pushed by different ones.
void ThinOut(Body& body, std::vector<Body*>& near) {
  body.crowded_steps = 0;
  if (near.size() + body.pairs.size() < 4 * kMostInside || near.empty()) return;
  size_t inside = 0;
  for (const Body::Pairing& pairing : body.pairs) inside += AreInside(body, *pairing.other);
  const auto is_inside = [&body](const Body* other) { return AreInside(body, *other); };
  if (inside + static_cast<size_t>(std::count_if(near.begin(), near.end(), is_inside)) <=
      kMostInside)
    return;
  body.crowded_steps = kCrowdedWaitSteps;
  std::rotate(near.begin(),
              std::partition_point(near.begin(), near.end(),
                                   [&](const Body* it) { return it->rank() < body.rank(); }),
              near.end());
  for (Body*& other : near) {
    if (other->dynamic() && (inside >= kMostInside || !is_inside(other))) other = nullptr;
    inside += other != nullptr && other->dynamic();
  }
  std::erase(near, nullptr);
}

double ContactReachOf(const Body& body) {
  return std::clamp(body.size_m * 0.02, kLeastContactReachM, kMostContactReachM);
}

btDbvtVolume VolumeOf(const Aabb& bounds) {
  return btDbvtVolume::FromMM(ToBullet(bounds.low_m), ToBullet(bounds.high_m));
}

// With room to move, so that the tree seldom changes.
Aabb Roomy(const Body& body, const Aabb& needed) {
  if (body.motion() == Motion::kStatic) return needed;
  const double size_m = body.size_m;
  const Aabb roomy = needed.Grown(std::clamp(size_m / 5, 0.005, 0.1));
  const Vec3 ahead_m = NoLongerThan(body.twist.velocity_mps * kLookAheadS, 4 * size_m);
  return roomy.With({roomy.low_m + ahead_m, roomy.high_m + ahead_m});
}

class LeafVisitor final : public btDbvt::ICollide {
 public:
  explicit LeafVisitor(DynamicsWorld::BodyVisitor visit) : visit_(visit) {}

  using ICollide::Process;
  void Process(const btDbvtNode* leaf) override { visit_(*static_cast<Body*>(leaf->data)); }

 private:
  DynamicsWorld::BodyVisitor visit_;
};

struct ChunkCollector final : btDbvt::ICollide {
  using ICollide::Process;
  void Process(const btDbvtNode* leaf) override { chunks.push_back(leaf->dataAsInt); }

  std::vector<int> chunks;
};

}  // namespace

void DynamicsWorld::Tree::NoteChange(int weight) {
  churn += weight;
  if (churn < 16 * bounds.m_leaves + 1024) return;
  churn = 0;
  bounds.optimizeTopDown(4);
}

DynamicsWorld::DynamicsWorld(std::function<Body*(int)> make_chunk)
    : make_chunk_(std::move(make_chunk)) {}

void DynamicsWorld::Plant(Body& body) const {
  body.setWorldTransform(ToBullet(body.pose));
  body.bounds = body.collider->BoundsAt(body.transform());
  body.roomy_bounds = Roomy(body, body.bounds.Grown(ContactReachOf(body)));
  body.odometer_m = 0;
  body.tree = body.motion() == Motion::kStatic ? 0 : 1;
  body.leaf = trees_[body.tree].bounds.insert(VolumeOf(body.roomy_bounds), &body);
  // Bodies that are added in a row make a tree as deep as they are many.
  trees_[body.tree].NoteChange(64);
}

void DynamicsWorld::Insert(Body& body) {
  Plant(body);
  sensors_ += body.sensor();
  AddPairs(body);
}

void DynamicsWorld::Defer(int chunk, const Aabb& bounds) {
  // More than the margins of the leaf that its body will have.
  constexpr double kSlackM = 0.1;
  btDbvtNode* leaf = deferred_.bounds.insert(VolumeOf(bounds.Grown(kSlackM)), nullptr);
  leaf->dataAsInt = chunk;
  deferred_.NoteChange(64);
  const auto index = static_cast<size_t>(chunk);
  deferred_leaves_.resize(std::max(deferred_leaves_.size(), index + 1));
  deferred_leaves_[index] = leaf;
}

// It needs no pairs: a body that came near would have made it sooner.
void DynamicsWorld::Undefer(int chunk) const {
  const auto index = static_cast<size_t>(chunk);
  if (index >= deferred_leaves_.size() || deferred_leaves_[index] == nullptr) return;
  deferred_.bounds.remove(std::exchange(deferred_leaves_[index], nullptr));
  if (Body* body = make_chunk_(chunk)) Plant(*body);
}

void DynamicsWorld::UndeferIn(const btDbvtVolume& volume) const {
  ChunkCollector near;
  deferred_.bounds.collideTVNoStackAlloc(deferred_.bounds.m_root, volume, stack_, near);
  for (const int chunk : near.chunks) Undefer(chunk);
}

void DynamicsWorld::Erase(Body& body) {
  RemovePairs(body);
  trees_[body.tree].bounds.remove(body.leaf);
  sensors_ -= body.sensor();
  body.leaf = nullptr;
}

void DynamicsWorld::Reset(std::span<const std::unique_ptr<Body>> bodies) {
  for (const std::unique_ptr<Body>& body : bodies) {
    if (!body->leaf) continue;
    RemovePairs(*body);
    body->odometer_m = 0;
    const Aabb roomy = Roomy(*body, body->bounds.Grown(ContactReachOf(*body)));
    if (roomy == body->roomy_bounds) continue;
    body->roomy_bounds = roomy;
    btDbvtVolume volume = VolumeOf(roomy);
    trees_[body->tree].bounds.update(body->leaf, volume);
  }
  for (const std::unique_ptr<Body>& body : bodies) {
    if (body->leaf) AddPairs(*body);
  }
}

void DynamicsWorld::UpdatePose(Body& body) {
  const double travel_m = body.path.TravelOf(*body.collider);
  body.odometer_m += travel_m;
  body.getWorldTransform() = ToBullet(body.pose);
  body.bounds = body.collider->BoundsAt(body.transform());
  if (body.crowded_steps > 0) {
    body.still_s = 0;
    if (--body.crowded_steps == 0) AddPairs(body);
  }
  if (body.IsFast(travel_m)) return CoverPath(body);
  const Aabb needed = body.bounds.Grown(ContactReachOf(body));
  if (!body.roomy_bounds.Holds(needed)) Cover(body, needed);
}

void DynamicsWorld::CoverPath(Body& body) {
  const Aabb needed = BoundsOfPath(*body.collider, body.path).Grown(ContactReachOf(body));
  if (!body.roomy_bounds.Holds(needed)) Cover(body, needed);
}

void DynamicsWorld::Cover(Body& body, const Aabb& needed) {
  body.roomy_bounds = Roomy(body, needed);
  btDbvtVolume volume = VolumeOf(body.roomy_bounds);
  trees_[body.tree].bounds.update(body.leaf, volume);
  trees_[body.tree].NoteChange(1);
  for (size_t i = body.pairs.size(); i-- > 0;) {
    if (body.roomy_bounds.GapTo(body.pairs[i].other->roomy_bounds) > 0) {
      RemovePair(body.pairs[i].pair);
    }
  }
  AddPairs(body);
}

void DynamicsWorld::AddPairs(Body& body) {
  if (body.tree != 0) UndeferIn(body.leaf->volume);
  body.queried = ++query_;
  for (const Body::Pairing& pairing : body.pairs) pairing.other->queried = query_;
  near_.clear();
  const auto consider = [&](Body& other) {
    if (other.queried == query_) return;
    if (AreSolid(body, other) || (body.sensor() && Notices(body, other)) ||
        (other.sensor() && Notices(other, body))) {
      near_.push_back(&other);
    }
  };
  LeafVisitor visitor(consider);
  for (const Tree& tree : std::span(trees_).subspan(body.tree == 0 ? 1 : 0)) {
    tree.bounds.collideTVNoStackAlloc(tree.bounds.m_root, body.leaf->volume, stack_, visitor);
  }
  std::sort(near_.begin(), near_.end(),
            [](const Body* a, const Body* b) { return a->rank() < b->rank(); });
  ThinOut(body, near_);
  for (Body* other : near_) {
    const auto order = [](const Body& it) { return std::pair(it.size_m, it.rank()); };
    const bool leads = order(body) < order(*other);
    Body& first = leads ? body : *other;
    Body& second = leads ? *other : body;
    auto* pair = new BodyPair{.bodies = {&first, &second},
                              .places = {first.pairs.size(), second.pairs.size()}};
    const double apart_until_m = body.sensor() || other->sensor() ? BT_LARGE_FLOAT : 0;
    first.pairs.push_back({&second, pair, apart_until_m});
    second.pairs.push_back({&first, pair, apart_until_m});
  }
}

void DynamicsWorld::RemovePair(BodyPair* pair) {
  for (size_t side = 0; side < 2; ++side) {
    Body& body = *pair->bodies[side];
    const size_t place = pair->places[side];
    BodyPair& last = *body.pairs.back().pair;
    last.places[last.bodies[0] == &body ? 0 : 1] = place;
    body.pairs[place] = body.pairs.back();
    body.pairs.pop_back();
  }
  delete pair;
}

void DynamicsWorld::RemovePairs(Body& body) {
  while (!body.pairs.empty()) RemovePair(body.pairs.back().pair);
}

void DynamicsWorld::BeginStep() {
  ++step_;
  search_.manifolds.clear();
}

void DynamicsWorld::FindContacts(std::span<Body* const> bodies) {
  // Which pairs are due cannot be predicted, so they are picked out without a branch.
  size_t count = 0;
  for (Body* body : bodies) {
    body->searched = step_;
    if (due_.size() < count + body->pairs.size()) due_.resize(2 * (count + body->pairs.size()));
    BodyPair** const due = due_.data();
    for (const auto& [other, pair, apart_until_m] : body->pairs) {
      due[count] = pair;
      count += static_cast<size_t>(other->searched != step_) &
               static_cast<size_t>(body->odometer_m + other->odometer_m >= apart_until_m);
    }
  }
  ManifoldList& found = search_.manifolds;
  for (size_t i = 0; i < count; ++i) {
    // Each link of the way to a pair's contacts is fetched a little before the next.
    if (i + 10 < count) __builtin_prefetch(due_[i + 10]);
    if (i + 4 < count) {
      const BodyPair& later = *due_[i + 4];
      __builtin_prefetch(later.contacts.get());
      if (later.manifold != nullptr) PrefetchContacts(*later.manifold);
      for (const Body* body : later.bodies) {
        __builtin_prefetch(&body->transform().getBasis());
        __builtin_prefetch(&body->transform().getOrigin());
        __builtin_prefetch(&body->bounds);
      }
    }
    BodyPair& pair = *due_[i];
    const auto& [first, second] = pair.bodies;
    if (!first->joints.empty() && PassThroughEachOther(*first, *second)) continue;
    const size_t begin = found.size();
    if (const double travelled_m = first->odometer_m + second->odometer_m;
        travelled_m >= pair.same_until_m || first->rolls || second->rolls) {
      Collide(pair, travelled_m);
      continue;
    }
    pair.contacts->List(found);
    for (size_t j = begin; j < found.size(); ++j) {
      found[j]->refreshContactPoints(first->transform(), second->transform());
    }
  }
}

void DynamicsWorld::Collide(BodyPair& pair, double travelled_m) {
  Body& first = *pair.bodies[0];
  Body& second = *pair.bodies[1];
  const double reach_m = ContactReachOf(first);
  double clearance_m = first.bounds.GapTo(second.bounds);
  const size_t found_before = search_.manifolds.size();
  if (clearance_m > reach_m) {
    pair.contacts.reset();
  } else {
    if (!pair.contacts) pair.contacts = std::make_unique<PairContacts>();
    search_.bodies = {&first, &second};
    search_.reach_m = reach_m;
    search_.size_m = first.size_m;
    search_.rolling = first.rolls || second.rolls;
    clearance_m = pair.contacts->Find({*first.getCollisionShape(), first.transform()},
                                      {*second.getCollisionShape(), second.transform()}, search_);
  }
  const double same_m = std::min(kSamePointsM, first.size_m * 0.005);
  if (search_.manifolds.size() > found_before) {
    pair.manifold = search_.manifolds[found_before];
    pair.same_until_m = first.rolls || second.rolls ? 0 : travelled_m + same_m;
    return;
  }
  pair.manifold = nullptr;
  pair.same_until_m = 0;
  first.pairs[pair.places[0]].apart_until_m = second.pairs[pair.places[1]].apart_until_m =
      travelled_m + std::max(clearance_m - reach_m, same_m);
}

void DynamicsWorld::ForBodiesIn(const Aabb& bounds, BodyVisitor visit) const {
  UndeferIn(VolumeOf(bounds));
  LeafVisitor visitor(visit);
  for (const Tree& tree : trees_) {
    tree.bounds.collideTV(tree.bounds.m_root, VolumeOf(bounds), visitor);
  }
}

void DynamicsWorld::ForBodiesAlong(Vec3 from_m, Vec3 direction, double length_m, Vec3 half_size_m,
                                   BodyVisitor visit) const {
  LeafVisitor visitor(visit);
  const btVector3 along = ToBullet(direction);
  btVector3 inverse;
  std::array<unsigned, 3> signs{};
  for (int axis = 0; axis < 3; ++axis) {
    inverse[axis] = along[axis] == 0 ? BT_LARGE_FLOAT : 1 / along[axis];
    signs[static_cast<size_t>(axis)] = along[axis] < 0;
  }
  const btVector3 half = ToBullet(half_size_m);
  const auto search = [&](const Tree& tree, btDbvt::ICollide& found) {
    tree.bounds.rayTestInternal(tree.bounds.m_root, ToBullet(from_m),
                                ToBullet(from_m + direction * length_m), inverse, signs.data(),
                                length_m, -half, half, stack_, found);
  };
  ChunkCollector near;
  search(deferred_, near);
  for (const int chunk : near.chunks) Undefer(chunk);
  for (const Tree& tree : trees_) search(tree, visitor);
}

bool CanTouch(const Body& first, const Body& second) {
  return AreSolid(first, second) && !PassThroughEachOther(first, second);
}

Aabb BoundsOfPath(const Collider& collider, const Path& path) {
  // A point that turns strays from the line between its ends by less than a quarter of its arc
  // times the angle.
  const double turn_rad = Length(path.turn_rad);
  return collider.BoundsAt(ToBullet(path.start))
      .With(collider.BoundsAt(ToBullet(path.At(1))))
      .Grown(turn_rad * std::min(turn_rad / 4, 0.5) * collider.reach_m());
}

}  // namespace afield

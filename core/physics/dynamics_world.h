// Which bodies are near each other, by Bullet's trees of bounds, and where they touch. Each body
// lists its pairs, so a step costs nothing for the bodies that sleep.
//
// No result depends on the shape of the trees, since what a query finds is put in order of rank.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/physics/body.h"
#include "core/physics/pair_contacts.h"

namespace afield {

// Two bodies whose bounds in the trees overlap.
struct BodyPair {
  // Its contact points are kept until the bodies' odometers add up to this.
  double same_until_m = 0;
  btPersistentManifold* manifold = nullptr;  // The first, if it has any.
  std::unique_ptr<PairContacts> contacts{};  // Null while they are far apart.
  // The smaller body first, and where each lists the pair.
  std::array<Body*, 2> bodies{};
  std::array<size_t, 2> places{};
};

class DynamicsWorld {
 public:
  using BodyVisitor = absl::FunctionRef<void(Body&)>;

  // Every body must be erased before the world goes. `make_chunk` gives the body of a deferred
  // chunk, or null if it has gone.
  explicit DynamicsWorld(std::function<Body*(int)> make_chunk);

  // Makes the body's Bullet object from its record.
  void Insert(Body& body);
  void Erase(Body& body);
  // Lets a chunk go without a body until a query comes near it, as most of a town's buildings never
  // need one. No result depends on when that is. Only for chunks that no body is near yet.
  void Defer(int chunk, const Aabb& bounds);
  // Makes the chunk's body now, if it is deferred.
  void Undefer(int chunk) const;
  // Leaves nothing of the past that could affect a result. `bodies` has all but the geometry.
  void Reset(std::span<const std::unique_ptr<Body>> bodies);

  // Tells Bullet the body's pose. Its pairs then cover that and, if it is fast, its whole path.
  void UpdatePose(Body& body);
  void CoverPath(Body& body);

  void BeginStep();
  // Adds the bodies' contacts to `manifolds`, but for those of bodies searched earlier in the step.
  void FindContacts(std::span<Body* const> bodies);
  // Those of one pair are next to each other, and have their bodies in the same order.
  std::span<btPersistentManifold*> manifolds() { return search_.manifolds; }
  bool has_sensors() const { return sensors_ > 0; }

  // These visit, in no order, the bodies that may overlap a box or one that is swept along.
  void ForBodiesIn(const Aabb& bounds, BodyVisitor visit) const;
  void ForBodiesAlong(Vec3 from_m, Vec3 direction, double length_m, Vec3 half_size_m,
                      BodyVisitor visit) const;

 private:
  struct Tree {
    btDbvt bounds;
    int churn = 0;  // How much it has changed since it was last balanced.

    void NoteChange(int weight);
  };

  void Plant(Body& body) const;
  void UndeferIn(const btDbvtVolume& volume) const;
  void Cover(Body& body, const Aabb& needed);
  void AddPairs(Body& body);
  void RemovePair(BodyPair* pair);
  void RemovePairs(Body& body);
  void Collide(BodyPair& pair, double travelled_m);

  ContactSearch search_;
  // Of what is static, and of the rest. A query may move chunks to the first from `deferred_`.
  mutable std::array<Tree, 2> trees_;
  mutable Tree deferred_;
  mutable std::vector<btDbvtNode*> deferred_leaves_;  // By chunk.
  std::function<Body*(int)> make_chunk_;
  size_t sensors_ = 0;
  uint64_t step_ = 0;
  uint64_t query_ = 0;
  std::vector<Body*> near_;
  std::vector<BodyPair*> due_;
  mutable btAlignedObjectArray<const btDbvtNode*> stack_;
};

// Whether the two are solid to each other, or at least notice each other's touch.
bool CanTouch(const Body& first, const Body& second);
// Holds the body all along its path.
Aabb BoundsOfPath(const Collider& collider, const Path& path);

}  // namespace afield

#pragma once

#include <memory>
#include <span>

#include "absl/functional/function_ref.h"
#include "core/physics/body.h"

namespace afield {

// Bullet's broadphase, narrowphase and solver, with their caches. Integration and sleep are not
// Bullet's, so that a BodyRecord holds the whole of a body's state.
class DynamicsWorld {
 public:
  using BodyVisitor = absl::FunctionRef<void(Body&)>;

  DynamicsWorld();
  ~DynamicsWorld();

  // Takes out every body, and leaves nothing of the past that could affect a result.
  void Clear();
  // Makes the body's Bullet object from its record.
  void Insert(Body& body);
  void Erase(Body& body);

  // Tells Bullet the body's pose. Its bounds cover that or, if it is fast, its whole path.
  void UpdatePose(Body& body);
  void CoverPath(const Body& body);

  // Finds which bodies' bounds overlap, for the two below it.
  void FindPairs();
  bool AnyIsPaired(std::span<Body* const> bodies) const;
  // Both act on the bodies that Bullet holds to be active.
  void FindContacts();
  void Solve(double step_s);
  std::span<btPersistentManifold* const> manifolds() const;

  // These visit the bodies whose bounds overlap the body's, or those of a box that is swept along.
  void ForBodiesNear(const Body& body, BodyVisitor visit) const;
  void ForBodiesAlong(Vec3 from_m, Vec3 direction, double length_m, Vec3 half_size_m,
                      BodyVisitor visit) const;

 private:
  struct Parts;

  // Only memory pools and stateless algorithms, which are slow to make.
  std::unique_ptr<btDefaultCollisionConfiguration> configuration_;
  std::unique_ptr<Parts> parts_;
};

// Whether the two are solid to each other, or at least notice each other's touch.
bool CanTouch(const Body& first, const Body& second);

void TuneSolver(btContactSolverInfo& solver);

}  // namespace afield

// The level's geometry, the rigid bodies and their joints. Nothing outside this folder sees Bullet.
// stepper.h is the place to start reading the rest.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "afield/bodies.h"
#include "afield/cast.h"
#include "afield/level.h"
#include "afield/state.h"
#include "core/physics/step_report.h"

namespace afield {

// An entity's hit shapes, and where it was when a swing began and ended.
struct SwingTarget {
  EntityId entity{};
  std::span<const HitCapsule> shapes{};
  Pose from{};
  Pose to{};
};

class Physics : public Bodies {
 public:
  // The level must outlive the result.
  static std::unique_ptr<Physics> Create(const Level& level);
  virtual ~Physics() = default;

  // False, and nothing is added, if the definition makes no sense.
  virtual bool Add(EntityId id, const BodyDef& def, const Pose& pose) = 0;
  virtual void Remove(EntityId id) = 0;
  // As World::Move.
  virtual void Move(EntityId id, const Pose& pose) = 0;
  // As Move, but what the body meets is struck at this velocity and spin, however long the move.
  virtual void Carry(EntityId id, const Pose& pose, Vec3 velocity_mps, Vec3 spin_radps) = 0;
  // Sets any body down at once, without meeting what lies between. One that was being moved or
  // carried is then at rest.
  virtual void Place(EntityId id, const Pose& pose) = 0;
  // A body that is not present meets nothing. One that follows a role starts so.
  virtual void SetPresent(EntityId id, bool present) = 0;
  // To be called as soon as the level's chunk of that index has changed, come or gone. What touched
  // it goes on doing so if it is still near enough.
  virtual void RemakeChunk(int chunk) = 0;
  // The supported and held bodies, in handle order.
  virtual std::span<const EntityId> carried() const = 0;

  // One tick. Its cost follows the bodies that are awake.
  virtual void Step() = 0;
  // Every run calls this at the checkpoint ticks, before the state is listed.
  virtual void RebuildCaches() = 0;

  // Before the first step.
  virtual void SetTolerances(const Tolerances& tolerances) = 0;
  // Of the last step.
  virtual const StepReport& report() const = 0;
  // Ends all the touches of a body or chunk now, and lists them.
  virtual std::vector<TouchingPair> EndTouches(Party party) = 0;

  // As World::FirstHit, without the hit shapes. A sweep that starts against or inside something
  // meets it only by moving further in. Volumes and flows are never met.
  virtual std::optional<CastHit> FirstHit(const Cast& cast) const = 0;

  // As World::HitsAlong, for a swing that says how long it lasts.
  virtual std::vector<SwingHit> HitsAlong(const Swing& swing,
                                          std::span<const SwingTarget> targets) const = 0;

  // Says what is wrong if some body's state is not finite. Costs as much as the awake bodies.
  virtual std::optional<std::string> FindBrokenBody() const = 0;

  // For a tick's hash it lists only the bodies that moved or were written.
  virtual void Visit(StateVisitor& state) = 0;
};

// Where a cast meets one capsule that is given in the world frame. The hit's entity and part are
// left for the caller. As accurate far from the origin as near it.
std::optional<CastHit> CastAtCapsule(const Cast& cast, const HitCapsule& capsule);

}  // namespace afield

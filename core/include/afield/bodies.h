// Rigid bodies. An entity gets one from EntityDef::body, and loses it when it is destroyed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "afield/entity.h"
#include "afield/joints.h"
#include "afield/math.h"
#include "afield/role.h"

namespace afield {

class StateVisitor;

struct Box {
  Vec3 size_m{1, 1, 1};
};

struct Sphere {
  double radius_m = 0.5;
};

// Along z. The height includes the caps.
struct Capsule {
  double radius_m = 0.25;
  double height_m = 1;
};

// Along z.
struct Cylinder {
  double radius_m = 0.5;
  double height_m = 1;
};

struct ConvexHull {
  std::vector<Vec3> points_m;
};

// Only for bodies that are not dynamic.
struct TriangleMesh {
  std::vector<Vec3> vertices_m;
  std::vector<uint32_t> triangles;  // Three vertex indices each.
};

using Primitive = std::variant<Box, Sphere, Capsule, Cylinder, ConvexHull, TriangleMesh>;

struct ShapePart {
  Primitive primitive{};
  Pose body_from_part{};
};

// One part, or a compound of several. A body's origin is its centre of mass.
using Shape = std::vector<ShapePart>;

enum class Motion : uint8_t {
  kDynamic,    // Moved by forces and collisions.
  kKinematic,  // Moved by World::Move, and pushes dynamic bodies aside.
  kStatic,
};

// What a body is to the engine's events, which docs/physics.md describes. The ground and the
// level's geometry count as surfaces.
enum class Category : uint8_t {
  kNone,     // Takes part in no event, and so costs least.
  kActor,    // A thing to play with.
  kMarker,   // Follows a tracked role, and can support actors.
  kFlow,     // Not solid. Pushes the actors in it.
  kVolume,   // Not solid. Notices actors and markers.
  kSurface,  // Scenery.
};

struct Flow {
  Vec3 velocity_mps{};        // In the flow's own frame.
  double strength_per_s = 2;  // How quickly an actor takes on that velocity.
};

struct BodyDef {
  Shape shape{};
  // Only an actor, or a body of no category, may be dynamic.
  Motion motion = Motion::kDynamic;
  double mass_kg = 1;
  // A contact uses the product of both bodies' values. The level's geometry has 1 for each.
  double friction = 0.6;
  double restitution = 0;
  Vec3 velocity_mps{};
  Vec3 spin_radps{};
  double gravity_scale = 1;
  double drag_per_s = 0;
  double spin_drag_per_s = 0.5;  // Without some, a ball rolls for ever.
  Category category = Category::kNone;
  // The engine keeps a kinematic body at this role's pose, and out of the world while the role is
  // not tracked. A marker needs one.
  std::optional<Role> follows{};
  Flow flow{};
};

// Why World::Spawn would refuse the definition, if it would.
std::optional<std::string> FindMistake(const BodyDef& def);

// Who moves a dynamic body.
enum class Mode : uint8_t {
  kFree,       // Forces and collisions.
  kSupported,  // A marker.
  kHeld,       // A tracked role.
};

struct Grip {
  Mode mode = Mode::kFree;
  EntityId marker{};  // If supported.
  Role role{};        // If held.
  Pose carrier_from_body{};
};

struct BodyState {
  Pose world_from_body{};
  Vec3 velocity_mps{};
  Vec3 spin_radps{};
  bool awake = false;
  bool present = true;  // False while the role that it follows is not tracked.
};

// A command for an entity that has no body, or with a value that is not finite, does nothing.
class Bodies {
 public:
  // Null if the entity has no body.
  virtual const BodyDef* DefOf(EntityId id) const = 0;
  virtual const Grip* GripOf(EntityId id) const = 0;
  virtual std::optional<BodyState> StateOf(EntityId id) const = 0;
  // In handle order.
  virtual std::span<const EntityId> ids() const = 0;

  // These move only a free dynamic body. `point_m` is in the world frame.
  virtual void ApplyImpulse(EntityId id, Vec3 impulse_ns, Vec3 point_m) = 0;
  virtual void SetVelocity(EntityId id, Vec3 velocity_mps, Vec3 spin_radps) = 0;

  // A supported or held body goes wherever its carrier goes, pushing free bodies aside, and waits
  // where it is while the carrier is not tracked. It is let go if its marker is destroyed.
  virtual void Support(EntityId id, EntityId marker, const Pose& marker_from_body) = 0;
  virtual void Hold(EntityId id, const Role& role, const Pose& role_from_body) = 0;
  // The body keeps the velocity that it was carried at.
  virtual void Release(EntityId id) = 0;

  // Call it in reaction to `touched` or `hit`, to replace the collision's normal response. Both
  // bodies go back to how they were moving before it, and pass through each other until they have
  // separated. `object` is none for the level's geometry.
  virtual void CancelResponse(EntityId subject, EntityId object) = 0;

  // None if FindJointMistake finds one, or an entity that it names has no body. Either body may be
  // fixed, carried or free. The joint goes when it breaks, or when either body is destroyed.
  virtual JointId Join(const JointDef& def) = 0;
  virtual void Unjoin(JointId id) = 0;
  // With none, the hinge or slider runs free.
  virtual void SetMotor(JointId id, const std::optional<JointMotor>& motor) = 0;
  // Null or missing if the joint has gone.
  virtual const JointDef* JointDefOf(JointId id) const = 0;
  virtual std::optional<JointState> JointStateOf(JointId id) const = 0;
  // In the order that they were made.
  virtual std::vector<JointId> JointsOf(EntityId id) const = 0;

 protected:
  Bodies() = default;
  ~Bodies() = default;
};

void Visit(StateVisitor& state, ShapePart& part);
void Visit(StateVisitor& state, BodyDef& def);

}  // namespace afield

// Rigid bodies. An entity gets one from EntityDef::body, and loses it when it is destroyed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "afield/entity.h"
#include "afield/math.h"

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

struct BodyDef {
  Shape shape{};
  Motion motion = Motion::kDynamic;
  double mass_kg = 1;
  double friction = 0.6;
  double restitution = 0;
  Vec3 velocity_mps{};
  Vec3 spin_radps{};
};

struct BodyState {
  Pose world_from_body{};
  Vec3 velocity_mps{};
  Vec3 spin_radps{};
  bool awake = false;
};

// A command for an entity that has no body, or with a value that is not finite, does nothing.
class Bodies {
 public:
  // Null if the entity has no body.
  virtual const BodyDef* DefOf(EntityId id) const = 0;
  virtual std::optional<BodyState> StateOf(EntityId id) const = 0;
  // In handle order.
  virtual std::span<const EntityId> ids() const = 0;

  // `point_m` is in the world frame.
  virtual void ApplyImpulse(EntityId id, Vec3 impulse_ns, Vec3 point_m) = 0;
  virtual void SetVelocity(EntityId id, Vec3 velocity_mps, Vec3 spin_radps) = 0;

 protected:
  Bodies() = default;
  ~Bodies() = default;
};

void Visit(StateVisitor& state, ShapePart& part);
void Visit(StateVisitor& state, BodyDef& def);

}  // namespace afield

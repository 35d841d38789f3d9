// Checks and lists the definitions of afield/bodies.h.
#include <algorithm>
#include <cmath>

#include "afield/bodies.h"
#include "afield/state.h"

namespace afield {
namespace {

constexpr double kSmallestM = 1e-3;
constexpr double kLargestM = 1e5;

bool Within(double value, double low, double high) { return value >= low && value <= high; }
bool IsSize(double length_m) { return Within(length_m, kSmallestM, kLargestM); }
bool IsNearby(Vec3 point_m) { return Length(point_m) <= kLargestM; }

// Grows a line, a triangle and a tetrahedron, each by the point furthest from the last.
bool EnclosesVolume(const std::vector<Vec3>& points_m) {
  if (points_m.empty()) return false;
  std::vector<Vec3> axes;
  while (axes.size() < 3) {
    Vec3 furthest_m;
    for (const Vec3& point_m : points_m) {
      Vec3 offset_m = point_m - points_m[0];
      for (const Vec3& axis : axes) offset_m -= axis * Dot(offset_m, axis);
      if (Length(offset_m) > Length(furthest_m)) furthest_m = offset_m;
    }
    if (Length(furthest_m) < kSmallestM) return false;
    axes.push_back(Normalized(furthest_m));
  }
  return true;
}

struct PrimitiveChecker {
  static const char* Sizes(std::initializer_list<double> sizes_m) {
    if (std::all_of(sizes_m.begin(), sizes_m.end(), IsSize)) return nullptr;
    return "every size must be from 1 mm to 100 km";
  }
  const char* operator()(const Box& box) const {
    return Sizes({box.size_m.x, box.size_m.y, box.size_m.z});
  }
  const char* operator()(const Sphere& sphere) const { return Sizes({sphere.radius_m}); }
  const char* operator()(const Cylinder& cylinder) const {
    return Sizes({cylinder.radius_m, cylinder.height_m});
  }
  const char* operator()(const Capsule& capsule) const {
    if (capsule.height_m < 2 * capsule.radius_m) {
      return "a capsule's height includes its caps, so it must be at least twice the radius";
    }
    return Sizes({capsule.radius_m, capsule.height_m});
  }
  const char* operator()(const ConvexHull& hull) const {
    if (!std::all_of(hull.points_m.begin(), hull.points_m.end(), IsNearby)) {
      return "a hull's points must lie within 100 km";
    }
    return EnclosesVolume(hull.points_m) ? nullptr : "a hull must be at least 1 mm thick";
  }
  const char* operator()(const TriangleMesh& mesh) const {
    if (mesh.triangles.empty() || mesh.triangles.size() % 3 != 0) {
      return "a mesh needs triangles, of three vertex indices each";
    }
    if (*std::max_element(mesh.triangles.begin(), mesh.triangles.end()) >= mesh.vertices_m.size()) {
      return "a triangle names a vertex that the mesh does not have";
    }
    if (std::all_of(mesh.vertices_m.begin(), mesh.vertices_m.end(), IsNearby)) return nullptr;
    return "a mesh's vertices must lie within 100 km";
  }
};

const char* FindShapeMistake(const BodyDef& def) {
  if (def.shape.empty()) return "a body needs a shape";
  const bool needs_inside = def.motion == Motion::kDynamic || def.category == Category::kVolume ||
                            def.category == Category::kFlow;
  for (const ShapePart& part : def.shape) {
    if (!IsFinite(part.body_from_part) || !IsNearby(part.body_from_part.position_m)) {
      return "a part must lie within 100 km of its body";
    }
    if (needs_inside && std::holds_alternative<TriangleMesh>(part.primitive)) {
      return "a dynamic body, volume or flow cannot be a mesh; use one or more hulls";
    }
    if (const char* mistake = std::visit(PrimitiveChecker{}, part.primitive)) return mistake;
  }
  return nullptr;
}

struct PrimitiveLister {
  StateVisitor& state;

  void operator()(Box& box) const { state.Field("size_m", box.size_m); }
  void operator()(Sphere& sphere) const { state.Field("radius_m", sphere.radius_m); }
  void operator()(ConvexHull& hull) const { state.Field("points_m", hull.points_m); }
  void operator()(TriangleMesh& mesh) const {
    state.Field("vertices_m", mesh.vertices_m);
    state.Field("triangles", mesh.triangles);
  }
  template <typename Round>
  void operator()(Round& round) const {
    state.Field("radius_m", round.radius_m);
    state.Field("height_m", round.height_m);
  }
};

}  // namespace

std::optional<std::string> FindMistake(const BodyDef& def) {
  if (def.motion > Motion::kStatic || def.category > Category::kSurface) {
    return "the motion or category is unknown";
  }
  if (const char* mistake = FindShapeMistake(def)) return mistake;
  if (!Within(def.mass_kg, 1e-6, 1e9)) return "the mass must be from 1e-6 to 1e9 kg";
  if (!Within(def.friction, 0, 10)) return "the friction must be from 0 to 10";
  if (!Within(def.restitution, 0, 1)) return "the restitution must be from 0 to 1";
  if (!Within(def.gravity_scale, -100, 100)) return "the gravity scale must be from -100 to 100";
  for (const double rate_per_s : {def.drag_per_s, def.spin_drag_per_s, def.flow.strength_per_s}) {
    if (!Within(rate_per_s, 0, 1e6)) return "a drag or strength must be from 0 to 1e6 per second";
  }
  for (const Vec3& velocity : {def.velocity_mps, def.spin_radps, def.flow.velocity_mps}) {
    if (!std::isfinite(Length(velocity))) return "a velocity is not finite";
  }
  if (def.motion == Motion::kDynamic && def.category > Category::kActor) {
    return "only an actor can be dynamic";
  }
  if (def.category == Category::kMarker && !def.follows) return "a marker must follow a role";
  if (def.follows && def.motion != Motion::kKinematic) {
    return "a body that follows a role must be kinematic";
  }
  return std::nullopt;
}

// StateVisitor finds this for each of a Primitive's alternatives.
template <typename T>
requires std::is_constructible_v<Primitive, T>
void Visit(StateVisitor& state, T& primitive) { PrimitiveLister{state}(primitive); }

void Visit(StateVisitor& state, ShapePart& part) {
  state.Field("primitive", part.primitive);
  state.Field("body_from_part", part.body_from_part);
}

void Visit(StateVisitor& state, BodyDef& def) {
  state.Field("shape", def.shape);
  state.Field("motion", def.motion);
  state.Field("mass_kg", def.mass_kg);
  state.Field("friction", def.friction);
  state.Field("restitution", def.restitution);
  state.Field("velocity_mps", def.velocity_mps);
  state.Field("spin_radps", def.spin_radps);
  state.Field("gravity_scale", def.gravity_scale);
  state.Field("drag_per_s", def.drag_per_s);
  state.Field("spin_drag_per_s", def.spin_drag_per_s);
  state.Field("category", def.category);
  state.Field("follows", def.follows);
  state.Field("flow_velocity_mps", def.flow.velocity_mps);
  state.Field("flow_strength_per_s", def.flow.strength_per_s);
}

}  // namespace afield

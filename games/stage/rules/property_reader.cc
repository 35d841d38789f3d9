#include "property_reader.h"

#include <algorithm>

#include "afield/text.h"

namespace afield::stage {
namespace {

constexpr Range kSizeM{0.001, 1e5};
constexpr Range kRatePerS{0, 1e6};
constexpr Range kVelocity{-1000, 1000};

std::vector<Vec3> ReadPoints(const ValueReader& in) {
  const std::vector<double> numbers = in.Numbers({-kSizeM.max, kSizeM.max});
  if (numbers.size() % 3 != 0) {
    in.Fail(Cat("has ", numbers.size(), " numbers. Give x, y and z for every point."));
  }
  std::vector<Vec3> points_m;
  for (size_t i = 0; i + 2 < numbers.size(); i += 3) {
    points_m.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  }
  return points_m;
}

TriangleMesh ReadMesh(const ValueReader& in) {
  TriangleMesh mesh{ReadPoints(in["vertices_m"])};
  const ValueReader triangles = in["triangles"];
  const double last = static_cast<double>(mesh.vertices_m.size()) - 1;
  for (const double index : triangles.Numbers({0, last})) {
    if (std::floor(index) != index) triangles.Fail("must list whole vertex indices.");
    mesh.triangles.push_back(static_cast<uint32_t>(SaturatingCast(index)));
  }
  return mesh;
}

// Missing if the type is, or is not known.
std::optional<Primitive> ReadPrimitive(const ValueReader& in) {
  const std::string type =
      ReadName(in["type"], {"box", "sphere", "capsule", "cylinder", "hull", "mesh"});
  const auto size_m = [&in](std::string_view key) { return in[key].Number(kSizeM); };
  if (type == "box") return Box{in["size_m"].Vector(kSizeM)};
  if (type == "sphere") return Sphere{size_m("radius_m")};
  if (type == "capsule") return Capsule{size_m("radius_m"), size_m("height_m")};
  if (type == "cylinder") return Cylinder{size_m("radius_m"), size_m("height_m")};
  if (type == "hull") return ConvexHull{ReadPoints(in["points_m"])};
  if (type == "mesh") return ReadMesh(in);
  return std::nullopt;
}

void ReadActorProperties(const ValueReader& in, Properties& properties) {
  BodyDef& body = properties.body;
  body.velocity_mps = in["velocity_mps"].VectorOr(body.velocity_mps, kVelocity);
  body.spin_radps = in["spin_radps"].VectorOr(body.spin_radps, kVelocity);
  body.gravity_scale = in["gravity_scale"].NumberOr(body.gravity_scale, {-100, 100});
  body.drag_per_s = in["drag_per_s"].NumberOr(body.drag_per_s, kRatePerS);
  body.spin_drag_per_s = in["spin_drag_per_s"].NumberOr(body.spin_drag_per_s, kRatePerS);
  properties.grabbable = in["grabbable"].FlagOr(properties.grabbable);
}

}  // namespace

// Each part is judged as a body of its own, so that a mistake gets the part's path.
Shape ReadShape(const ValueReader& in, Category category) {
  const bool may_be_mesh = category == Category::kSurface || category == Category::kMarker;
  Shape shape;
  for (const ValueReader& part : in.Peek().array() ? in.Items() : std::vector{in}) {
    shape.push_back({ReadPrimitive(part).value_or(Box{}), part.Placement()});
    const auto mistake = FindMistake(
        {.shape = {shape.back()}, .motion = may_be_mesh ? Motion::kStatic : Motion::kDynamic});
    if (mistake && !part.failed()) part.Fail(Cat(*mistake, "."));
  }
  if (shape.empty()) in.Fail("is an empty list. Give at least one part.");
  return shape;
}

Colour ReadColour(const ValueReader& in) {
  const std::vector<double> parts = in.Numbers({0, 1});
  if (parts.size() == 3 || parts.size() == 4) {
    return {parts[0], parts[1], parts[2], parts.size() == 4 ? parts[3] : 1};
  }
  in.Fail("must be [red, green, blue] or [red, green, blue, alpha], each from 0 to 1.");
  return {};
}

std::vector<ObjectClass> CategoryClasses() {
  constexpr Vec3 kMarkerSizeM{0.08, 0.08, 0.01};
  const Shape plate = {{Box{kMarkerSizeM}, {kUp * (-kMarkerSizeM.z / 2)}}};
  const BodyDef marker{.shape = plate, .motion = Motion::kKinematic, .category = Category::kMarker};
  const BodyDef surface{
      .motion = Motion::kStatic, .friction = 1, .restitution = 1, .category = Category::kSurface};
  const auto unseen = [](Category category) {
    return Properties{.body = {.motion = Motion::kStatic, .category = category}, .visible = false};
  };
  return {{"actor", {0}, {.body = {.category = Category::kActor}}},
          {"marker", {1}, {.body = marker}},
          {"flow", {2}, unseen(Category::kFlow)},
          {"volume", {3}, unseen(Category::kVolume)},
          {"surface", {4}, {.body = surface}}};
}

void ReadProperties(const ValueReader& in, const std::vector<std::string>& states,
                    const KnownNames& known, Properties& properties) {
  BodyDef& body = properties.body;
  if (in["shape"].present()) body.shape = ReadShape(in["shape"], body.category);
  body.mass_kg = in["mass_kg"].NumberOr(body.mass_kg, {1e-6, 1e9});
  body.friction = in["friction"].NumberOr(body.friction, {0, 10});
  body.restitution = in["restitution"].NumberOr(body.restitution, {0, 1});
  if (in["colour"].present()) properties.colour = ReadColour(in["colour"]);
  properties.visible = in["visible"].FlagOr(properties.visible);
  if (in["state"].present()) properties.state = ReadName(in["state"], states);
  properties.geofence_m = in["geofence_m"].NumberOr(properties.geofence_m, {0, kSizeM.max});
  if (body.category == Category::kActor) return ReadActorProperties(in, properties);
  if (in["follows"].present()) {
    body.follows = ReadRole(in["follows"], known);
    body.motion = Motion::kKinematic;
  }
  if (body.category != Category::kFlow) return;
  body.flow = {in["flow_mps"].VectorOr(body.flow.velocity_mps, kVelocity),
               in["strength_per_s"].NumberOr(body.flow.strength_per_s, kRatePerS)};
}

std::optional<std::string> FindGap(const Properties& properties) {
  const BodyDef& body = properties.body;
  if (body.shape.empty() && !(body.category == Category::kVolume && properties.geofence_m > 0)) {
    return "is missing a shape. Give \"shape\" to the object or its class.";
  }
  if (body.category == Category::kFlow && body.flow.velocity_mps == Vec3{}) {
    return "is missing a flow's velocity. Give \"flow_mps\" to the object or its class.";
  }
  if (body.category == Category::kMarker && !body.follows) {
    return "is missing a marker's role. Give \"follows\" to the object or its class.";
  }
  return std::nullopt;
}

}  // namespace afield::stage

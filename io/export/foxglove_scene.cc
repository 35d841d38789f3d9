#include "io/export/foxglove_scene.h"

#include <algorithm>
#include <set>

#include "afield/bounds.h"
#include "afield/text.h"
#include "io/export/foxglove_schemas.h"

namespace afield {
namespace {

// What stands for a model of which nothing is known but its name.
constexpr double kTokenSizeM = 0.2;
constexpr double kLabelSizeM = 0.2;
constexpr double kRealAlpha = 0.6;

// `rest` is the primitive's own members.
void AppendPrimitive(const Pose& pose, const Colour& colour, const std::string& rest,
                     std::string& list) {
  AppendListItem(Cat(R"({"pose":)", FoxglovePose(pose), R"(,"color":)", FoxgloveColour(colour), ",",
                     rest, "}"),
                 list);
}

std::string SizeMember(Vec3 size_m) { return Cat(R"("size":)", FoxgloveVector(size_m)); }

std::string BallMember(double radius_m) { return SizeMember(Vec3{2, 2, 2} * radius_m); }

// The centre and size of the box around some points.
std::pair<Vec3, Vec3> BoxAround(std::span<const Vec3> points_m) {
  const Bounds box = points_m.empty() ? Bounds{{}, {}} : Bounds::Around(points_m);
  return {box.centre(), box.size()};
}

}  // namespace

FoxgloveScene FoxgloveScene::Of(const Level& level) {
  FoxgloveScene out;
  for (const GeometryChunk& chunk : level.geometry) {
    if (chunk.kind == GeometryKind::kClip) continue;
    Colour colour = chunk.colour;
    if (chunk.kind == GeometryKind::kReal) colour.alpha *= kRealAlpha;
    out.AddMesh({}, chunk.vertices_m, chunk.triangles, 1, colour);
  }
  return out;
}

FoxgloveScene FoxgloveScene::Of(const World& world, const Scene& scene) {
  FoxgloveScene out;
  std::set<EntityId> drawn;
  for (const SceneModel& model : scene.models) {
    out.AddModel(world, model);
    if (drawn.insert(model.entity).second) out.AddHitShapes(world, model.entity, model.colour);
  }
  for (const SceneLine& line : scene.lines) out.AddLine(line);
  return out;
}

std::string FoxgloveScene::Message(std::string_view id, Time time) const {
  return Cat(R"({"deletions":[],"entities":[{"timestamp":)", FoxgloveTime(time), R"(,"frame_id":)",
             FoxgloveText(kFoxgloveWorld), R"(,"id":)", FoxgloveText(id), R"(,"lifetime":)",
             FoxgloveTime({}), R"(,"frame_locked":true,"metadata":[],"arrows":[],"cubes":[)",
             cubes_, R"(],"spheres":[)", spheres_, R"(],"cylinders":[)", cylinders_,
             R"(],"lines":[)", lines_, R"(],"triangles":[)", triangles_, R"(],"texts":[)", texts_,
             R"(],"models":[]}]})");
}

void FoxgloveScene::AddModel(const World& world, const SceneModel& model) {
  if (model.shape != nullptr) {
    for (const auto& [primitive, place] : *model.shape) {
      const Pose scaled{place.position_m * model.scale, place.orientation};
      AddPart(primitive, model.pose * scaled, model.scale, model.colour);
    }
    return;
  }
  // A named model's mesh belongs to the frontend. Where it is an entity's body, and not a thing
  // that the entity holds, the hit shapes stand for it.
  const bool is_body = !world.HitShapesOf(model.entity, world.now()).empty() &&
                       model.pose.position_m == world.PoseOf(model.entity).position_m;
  if (is_body) return;
  AppendPrimitive(model.pose, model.colour, BallMember(kTokenSizeM / 2 * model.scale), cubes_);
}

void FoxgloveScene::AddHitShapes(const World& world, EntityId entity, const Colour& colour) {
  const std::span<const HitCapsule> shapes = world.HitShapesOf(entity, world.now());
  if (shapes.empty()) return;
  const Pose pose = world.PoseOf(entity);
  Vec3 top_m = pose.position_m;
  for (const HitCapsule& shape : shapes) {
    const HitCapsule placed{pose * shape.from_m, pose * shape.to_m, shape.radius_m};
    AddCapsule(placed, colour);
    top_m.z = std::max(top_m.z, std::max(placed.from_m.z, placed.to_m.z) + shape.radius_m);
  }
  AddLabel(top_m + kUp * kLabelSizeM, world.NameOf(entity));
}

void FoxgloveScene::AddPart(const Primitive& primitive, const Pose& pose, double scale,
                            const Colour& colour) {
  if (const auto* box = std::get_if<Box>(&primitive)) {
    AppendPrimitive(pose, colour, SizeMember(box->size_m * scale), cubes_);
  } else if (const auto* sphere = std::get_if<Sphere>(&primitive)) {
    AppendPrimitive(pose, colour, BallMember(sphere->radius_m * scale), spheres_);
  } else if (const auto* capsule = std::get_if<Capsule>(&primitive)) {
    const Vec3 end_m = kUp * ((capsule->height_m / 2 - capsule->radius_m) * scale);
    AddCapsule({pose * -end_m, pose * end_m, capsule->radius_m * scale}, colour);
  } else if (const auto* cylinder = std::get_if<Cylinder>(&primitive)) {
    AddCylinder(pose, cylinder->radius_m * scale, cylinder->height_m * scale, colour);
  } else if (const auto* hull = std::get_if<ConvexHull>(&primitive)) {
    const auto [centre_m, size_m] = BoxAround(hull->points_m);
    AppendPrimitive(pose * Pose{centre_m * scale}, colour, SizeMember(size_m * scale), cubes_);
  } else if (const auto* mesh = std::get_if<TriangleMesh>(&primitive)) {
    AddMesh(pose, mesh->vertices_m, mesh->triangles, scale, colour);
  }
}

void FoxgloveScene::AddCapsule(const HitCapsule& capsule, const Colour& colour) {
  AppendPrimitive({capsule.from_m}, colour, BallMember(capsule.radius_m), spheres_);
  if (capsule.from_m == capsule.to_m) return;
  AppendPrimitive({capsule.to_m}, colour, BallMember(capsule.radius_m), spheres_);
  const Vec3 axis_m = capsule.to_m - capsule.from_m;
  AddCylinder({Lerp(capsule.from_m, capsule.to_m, 0.5), Quat::Between(kUp, axis_m)},
              capsule.radius_m, Length(axis_m), colour);
}

void FoxgloveScene::AddCylinder(const Pose& pose, double radius_m, double height_m,
                                const Colour& colour) {
  const std::string size = SizeMember({2 * radius_m, 2 * radius_m, height_m});
  AppendPrimitive(pose, colour, Cat(size, R"(,"bottom_scale":1,"top_scale":1)"), cylinders_);
}

// Corners are not shared, since a viewer would smooth the shading across those that are.
void FoxgloveScene::AddMesh(const Pose& pose, std::span<const Vec3> vertices_m,
                            std::span<const uint32_t> triangles, double scale,
                            const Colour& colour) {
  const auto in_range = [&](uint32_t index) { return index < vertices_m.size(); };
  if (!std::all_of(triangles.begin(), triangles.end(), in_range)) return;
  std::string points;
  for (const uint32_t index : triangles) {
    AppendListItem(FoxgloveVector(vertices_m[index] * scale), points);
  }
  AppendPrimitive(pose, colour, Cat(R"("points":[)", points, R"(],"colors":[],"indices":[])"),
                  triangles_);
}

void FoxgloveScene::AddLine(const SceneLine& line) {
  AppendPrimitive({}, line.colour,
                  Cat(R"("type":0,"thickness":)", FoxgloveNumber(line.width_m),
                      R"(,"scale_invariant":false,"points":[)", FoxgloveVector(line.from_m), ",",
                      FoxgloveVector(line.to_m), R"(],"colors":[],"indices":[])"),
                  lines_);
}

void FoxgloveScene::AddLabel(Vec3 position_m, std::string_view text) {
  AppendPrimitive({position_m}, {},
                  Cat(R"("billboard":true,"font_size":)", kLabelSizeM,
                      R"(,"scale_invariant":false,"text":)", FoxgloveText(text)),
                  texts_);
}

}  // namespace afield

// Turns a level's geometry and a game's Scene into shapes for FoxgloveExport.
#pragma once

#include <span>
#include <string>

#include "afield/scene.h"
#include "afield/world.h"

namespace afield {

// The primitives of one foxglove.SceneEntity. A whole picture is one entity, which replaces the one
// before, so that a viewer that seeks needs only the latest message.
class FoxgloveScene {
 public:
  // The level's geometry, without what is invisible.
  static FoxgloveScene Of(const Level& level);
  static FoxgloveScene Of(const World& world, const Scene& scene);

  // A foxglove.SceneUpdate.
  std::string Message(std::string_view id, Time time) const;
  bool operator==(const FoxgloveScene&) const = default;

 private:
  void AddModel(const World& world, const SceneModel& model);
  void AddHitShapes(const World& world, EntityId entity, const Colour& colour);
  void AddPart(const Primitive& primitive, const Pose& pose, double scale, const Colour& colour);
  void AddCapsule(const HitCapsule& capsule, const Colour& colour);
  void AddCylinder(const Pose& pose, double radius_m, double height_m, const Colour& colour);
  void AddMesh(const Pose& pose, std::span<const Vec3> vertices_m,
               std::span<const uint32_t> triangles, double scale, const Colour& colour);
  void AddLine(const SceneLine& line);
  void AddLabel(Vec3 position_m, std::string_view text);

  // Each is the inside of a JSON array.
  std::string cubes_;
  std::string spheres_;
  std::string cylinders_;
  std::string lines_;
  std::string triangles_;
  std::string texts_;
};

}  // namespace afield

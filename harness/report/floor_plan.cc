#include "harness/report/floor_plan.h"

#include <algorithm>
#include <array>
#include <limits>

#include "afield/bounds.h"
#include "afield/text.h"
#include "harness/report/page_values.h"

namespace afield {
namespace {

constexpr size_t kMostWalls = 12'000;
constexpr size_t kMostFaces = 10'000;
constexpr size_t kMostPlanEntities = 1000;
constexpr size_t kMostFurniture = 150;
constexpr size_t kMostFurnitureTriangles = 100;
constexpr double kLargestFurnitureM = 6;
// An odd amount, so that the cut meets no round-numbered edge.
constexpr double kChestBelowEyesM = 0.4037;
constexpr double kLowestCutM = 0.5013;
constexpr double kEyesAboveStartM = 1.65;
// Of a face's normal. Anything steeper is a wall.
constexpr double kLeastUpward = 0.5;

using Corners = std::array<Vec3, 3>;

struct PlanPiece {
  Corners corners_m{};  // A wall has two.
  double size = 0;
  double above_eyes_m = 0;
};

double EyeHeightNear(const Level& level, std::span<const Vec3> heads_m, Vec3 point_m) {
  double height_m = level.anchor.start_m.z + kEyesAboveStartM;
  double least = std::numeric_limits<double>::max();
  for (const Vec3& head_m : heads_m) {
    const Vec3 apart_m = Horizontal(head_m - point_m);
    if (Dot(apart_m, apart_m) >= least) continue;
    least = Dot(apart_m, apart_m);
    height_m = head_m.z;
  }
  // A track that starts at its own origin puts the head on the ground.
  return level.ground_m ? std::max(height_m, *level.ground_m + kLowestCutM + kChestBelowEyesM)
                        : height_m;
}

std::optional<PlanPiece> CutAt(const Corners& corners_m, double height_m) {
  PlanPiece wall;
  size_t ends = 0;
  for (size_t i = 0; i < 3; ++i) {
    const Vec3 a = corners_m[i];
    const Vec3 b = corners_m[(i + 1) % 3];
    if ((a.z < height_m) == (b.z < height_m)) continue;
    wall.corners_m[ends++] = Lerp(a, b, (height_m - a.z) / (b.z - a.z));
  }
  wall.size = Distance(wall.corners_m[0], wall.corners_m[1]);
  return ends == 2 ? std::optional(wall) : std::nullopt;
}

void KeepLargest(std::vector<PlanPiece>& pieces, size_t most, std::string_view noun,
                 std::vector<std::string>& thinned) {
  if (pieces.size() <= most) return;
  thinned.push_back(Cat("The map has the largest ", most, " of ", pieces.size(), " ", noun, "."));
  std::stable_sort(pieces.begin(), pieces.end(),
                   [](const PlanPiece& a, const PlanPiece& b) { return a.size > b.size; });
  pieces.resize(most);
}

Value PlanEntities(const std::vector<LevelEntity>& entities, std::vector<std::string>& thinned) {
  Value::Array rows;
  for (const LevelEntity& entity : entities) {
    if (rows.size() == kMostPlanEntities) {
      thinned.push_back(Cat("The map has the first ", rows.size(), " of the level's ",
                            entities.size(), " entities."));
      break;
    }
    rows.emplace_back(Value::Array{
        ClipText(entity.name.empty() ? entity.entity_class : entity.name, 48),
        ToDecimals(entity.pose.position_m.x, 2), ToDecimals(entity.pose.position_m.y, 2),
        ToDecimals(entity.pose.position_m.z, 2)});
  }
  return rows;
}

Value PlanFurniture(const Level& level, std::span<const Vec3> heads_m, LookBook& looks) {
  Value::Array rows;
  for (const GeometryChunk& chunk : level.geometry) {
    if (chunk.kind == GeometryKind::kClip || chunk.triangles.empty() ||
        chunk.triangles.size() > 3 * kMostFurnitureTriangles || rows.size() == kMostFurniture)
      continue;
    const Bounds box = Bounds::Around(chunk.vertices_m);
    const Vec3 centre_m = box.centre();
    if (Length(box.size()) > kLargestFurnitureM ||
        box.low.z > EyeHeightNear(level, heads_m, centre_m))
      continue;
    const int look =
        looks.OfShape({{TriangleMesh{chunk.vertices_m, chunk.triangles}, {-centre_m}}});
    // What a scan calls its patches means nothing to a reader.
    Value::Array row{chunk.hash == 0 ? ClipText(chunk.name, 48) : "", look,
                     PackedColour(chunk.colour)};
    AppendRounded({centre_m.x, centre_m.y, centre_m.z}, 3, row);
    rows.emplace_back(std::move(row));
  }
  return rows;
}

}  // namespace

Value DrawFloorPlan(const Level& level, const std::vector<LevelEntity>& entities,
                    std::span<const Vec3> heads_m, LookBook& looks,
                    std::vector<std::string>& thinned) {
  std::vector<PlanPiece> walls;
  std::vector<PlanPiece> faces;
  for (const GeometryChunk& chunk : level.geometry) {
    if (chunk.kind == GeometryKind::kClip) continue;
    for (size_t i = 0; i + 2 < chunk.triangles.size(); i += 3) {
      const auto corner = [&](size_t n) { return chunk.vertices_m[chunk.triangles[i + n]]; };
      const Corners at{corner(0), corner(1), corner(2)};
      const double eyes_m = EyeHeightNear(level, heads_m, (at[0] + at[1] + at[2]) / 3);
      if (const auto wall = CutAt(at, eyes_m - kChestBelowEyesM)) walls.push_back(*wall);
      const Vec3 normal = Cross(at[1] - at[0], at[2] - at[0]);
      // Indoors, what is overhead would hide everything.
      const bool hides = !level.ground_m && std::min({at[0].z, at[1].z, at[2].z}) > eyes_m;
      if (normal.z > kLeastUpward * Length(normal) && !hides)
        faces.push_back({at, normal.z, (at[0].z + at[1].z + at[2].z) / 3 - eyes_m});
    }
  }
  KeepLargest(walls, kMostWalls, "pieces of wall", thinned);
  KeepLargest(faces, kMostFaces, "pieces of floor and roof", thinned);

  Value::Array wall_list;
  for (const PlanPiece& wall : walls) {
    const auto& [a, b, unused] = wall.corners_m;
    AppendRounded({a.x, a.y, b.x, b.y}, 2, wall_list);
  }
  Value::Array face_list;
  for (const PlanPiece& face : faces) {
    const auto& [a, b, c] = face.corners_m;
    AppendRounded({a.x, a.y, b.x, b.y, c.x, c.y, (a.z + b.z + c.z) / 3, face.above_eyes_m}, 2,
                  face_list);
  }
  return Value::Object{{"walls", std::move(wall_list)},
                       {"faces", std::move(face_list)},
                       {"ground_m", ToDecimals(level.ground_m, 2)},
                       {"furniture", PlanFurniture(level, heads_m, looks)},
                       {"entities", PlanEntities(entities, thinned)}};
}

}  // namespace afield

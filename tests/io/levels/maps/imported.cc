#include "tests/io/levels/maps/imported.h"

#include <gtest/gtest.h>

#include "afield/bounds.h"
#include "core/base/status_macros.h"
#include "games/shooter/rules/shooter.h"
#include "games/shooter/stocking.h"
#include "io/host/documents.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

// Twice the area of the triangle's shadow, which is negative if it is clockwise.
double Shadow(Vec3 a, Vec3 b, Vec3 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

absl::Status ShooterAccepts(const Value& level) {
  const GameDefinition game = ShooterGame();
  AFIELD_ASSIGN_OR_RETURN(const RunSetup setup, MakeSetup(game, {level, "the level"}, {}, 1));
  return Simulation::Create(game, setup).status();
}

}  // namespace

absl::StatusOr<ImportedWorld> ImportForShooter(WorldOptions options) {
  options.stocking = ShooterStocking();
  return ImportWorld(options);
}

absl::StatusOr<ImportedWorld> ImportContents(std::string_view name, std::string_view contents,
                                             WorldOptions options) {
  const ScratchFolder folder;
  options.path = folder.Write(name, contents);
  return ImportForShooter(options);
}

std::string AsUtf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

Vec3 VectorIn(const Value& object, std::string_view key) {
  return ValueReader(object, "")[key].VectorOr({1e9, 1e9, 1e9});
}

Imported::Imported(const absl::StatusOr<ImportedWorld>& result)
    : ImportedWorld(result.value_or(ImportedWorld{Value::Object{{"anchor", {}}}})),
      monsters(CountOf(ShooterStocking().stocks[0], level)),
      items(CountOf(ShooterStocking().stocks[1], level)) {
  EXPECT_THAT(result, IsOk());
  EXPECT_THAT(ShooterAccepts(level), IsOk());
  for (const ValueReader& chunk : ValueReader(level, "")["geometry"].Items()) {
    const std::vector<double> xyz = chunk["vertices_m"].Numbers();
    const std::vector<double> indices = chunk["triangles"].Numbers();
    for (size_t i = 0; i < indices.size(); ++i) {
      if (i % 3 == 0) faces_.push_back({{}, chunk["kind"].Text()});
      const size_t at = 3 * static_cast<size_t>(indices[i]);
      faces_.back().corners[i % 3] = {xyz.at(at), xyz.at(at + 1), xyz.at(at + 2)};
    }
  }
}

std::vector<Value> Imported::Entities(std::string_view entity_class) const {
  std::vector<Value> found;
  for (const ValueReader& entity : ValueReader(level, "")["entities"].Items()) {
    if (entity_class.empty() || entity["class"].Text() == entity_class) {
      found.push_back(entity.Peek());
    }
  }
  return found;
}

Value Imported::Entity(std::string_view entity_class) const {
  const std::vector<Value> found = Entities(entity_class);
  EXPECT_EQ(found.size(), 1U) << entity_class;
  return found.empty() ? Value() : found.front();
}

double Imported::VolumeM3(std::string_view kind) const {
  double volume_m3 = 0;
  for (const Triangle& face : faces_) {
    const auto& [a, b, c] = face.corners;
    if (kind.empty() || face.kind == kind) volume_m3 += Dot(a, Cross(b, c)) / 6;
  }
  return volume_m3;
}

double Imported::TopAreaM2() const {
  double area_m2 = 0;
  for (const Triangle& face : faces_) {
    area_m2 += std::max(Shadow(face.corners[0], face.corners[1], face.corners[2]) / 2, 0.0);
  }
  return area_m2;
}

Vec3 Imported::Low() const {
  Bounds bounds;
  for (const Triangle& face : faces_) {
    for (const Vec3 corner : face.corners) bounds.Add(corner);
  }
  return bounds.low;
}

Vec3 Imported::High() const {
  Bounds bounds;
  for (const Triangle& face : faces_) {
    for (const Vec3 corner : face.corners) bounds.Add(corner);
  }
  return bounds.high;
}

int Imported::SolidsAround(Vec3 point_m) const {
  // Off the grid that edges lie on.
  const Vec3 p = point_m + Vec3{1.234e-4, 0.567e-4, 0};
  int solids = 0;
  for (const Triangle& face : faces_) {
    const auto& [a, b, c] = face.corners;
    if ((a.x < p.x && b.x < p.x && c.x < p.x) || (a.x > p.x && b.x > p.x && c.x > p.x)) continue;
    const double whole = Shadow(a, b, c);
    const Vec3 weights = Vec3{Shadow(p, b, c), Shadow(a, p, c), Shadow(a, b, p)} / whole;
    if (whole != 0 && weights.x >= 0 && weights.y >= 0 && weights.z >= 0 &&
        Dot(weights, {a.z, b.z, c.z}) > p.z) {
      solids += whole > 0 ? 1 : -1;
    }
  }
  return solids;
}

}  // namespace afield

#include "harness/report/look_book.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "afield/text.h"
#include "harness/report/page_values.h"

namespace afield {
namespace {

using frontend::Vertex;

constexpr size_t kLookBytes = 500'000;
constexpr size_t kMostLookTriangles = 4000;
constexpr size_t kMostKnownShapes = 20'000;
constexpr size_t kMostMeasuredPoints = 64;
constexpr int64_t kTintedWhite = 0x1ffffff;
// Between the sizes of the balls that stand in for looks.
constexpr double kBallStep = 1.25;

Vec3 PlaceOf(const Vertex& vertex) {
  return {vertex.position[0], vertex.position[1], vertex.position[2]};
}

void AppendPosed(const frontend::Mesh& mesh, const Pose& pose, std::vector<Vertex>& vertices) {
  for (Vertex vertex : mesh.vertices()) {
    const Vec3 at = pose * PlaceOf(vertex);
    vertex.position = {static_cast<float>(at.x), static_cast<float>(at.y),
                       static_cast<float>(at.z)};
    vertices.push_back(vertex);
  }
}

Value RoundSolid(Vec3 from_m, Vec3 to_m, double radius_m) {
  Value::Array ends;
  for (const double m : {from_m.x, from_m.y, from_m.z, to_m.x, to_m.y, to_m.z})
    ends.emplace_back(Thousandths(m));
  return Value::Array{kTintedWhite, Thousandths(radius_m), std::move(ends), Value::Array{}};
}

// Triangles of one paint that share corners make one solid.
void AppendSolids(std::span<const Vertex> vertices, Value::Array& solids) {
  using Corner = std::array<int64_t, 4>;  // Its paint and place.
  std::map<Corner, size_t> numbers;
  std::vector<Corner> corners;
  std::vector<size_t> used;
  for (const Vertex& vertex : vertices) {
    const Vec3 at = PlaceOf(vertex);
    const int paint = (vertex.finish[0] != 0 ? 1 << 24 : 0) | vertex.colour[0] << 16 |
                      vertex.colour[1] << 8 | vertex.colour[2];
    const Corner corner{paint, Thousandths(at.x), Thousandths(at.y), Thousandths(at.z)};
    const auto [entry, added] = numbers.try_emplace(corner, corners.size());
    if (added) corners.push_back(corner);
    used.push_back(entry->second);
  }
  std::vector<size_t> leaders(corners.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&leaders](size_t i) {
    while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
    return i;
  };
  for (size_t i = 0; i < used.size(); ++i) leaders[leader(used[i])] = leader(used[i - i % 3]);

  std::map<size_t, std::pair<Value::Array, Value::Array>> groups;  // Points and triangles.
  std::vector<size_t> own_numbers;
  for (size_t i = 0; i < corners.size(); ++i) {
    Value::Array& points = groups[leader(i)].first;
    own_numbers.push_back(points.size() / 3);
    points.insert(points.end(), corners[i].begin() + 1, corners[i].end());
  }
  for (const size_t i : used) groups[leader(i)].second.emplace_back(own_numbers[i]);
  for (auto& [first, group] : groups) {
    solids.emplace_back(
        Value::Array{corners[first][0], 0, std::move(group.first), std::move(group.second)});
  }
}

// The hull of the farthest vertices in 124 directions.
std::vector<Vertex> Wrapped(std::span<const Vertex> vertices) {
  std::vector<Vec3> points;
  for (int i = 0; i < 125; ++i) {
    const std::div_t row = std::div(i, 5);
    const std::div_t layer = std::div(row.quot, 5);
    const Vec3 way{row.rem - 2.0, layer.rem - 2.0, layer.quot - 2.0};
    const auto nearer = [way](const Vertex& a, const Vertex& b) {
      return Dot(PlaceOf(a), way) < Dot(PlaceOf(b), way);
    };
    points.push_back(PlaceOf(*std::max_element(vertices.begin(), vertices.end(), nearer)));
  }
  std::vector<Vertex> hull = frontend::Mesh().Hull(points, {}).vertices();
  for (Vertex& vertex : hull) {
    vertex.colour = vertices[0].colour;
    vertex.finish = vertices[0].finish;
  }
  return hull;
}

// Lists the numbers that tell one shape from another.
struct ShapeMeasurer {
  void Add(Vec3 v) const { numbers.insert(numbers.end(), {v.x, v.y, v.z}); }
  void Add(std::span<const Vec3> points) const {
    numbers.push_back(static_cast<double>(points.size()));
    for (size_t i = 0; i < points.size(); i += points.size() / kMostMeasuredPoints + 1)
      Add(points[i]);
  }
  void operator()(const Box& box) const { Add(box.size_m); }
  void operator()(const Sphere& sphere) const { numbers.push_back(sphere.radius_m); }
  void operator()(const Capsule& capsule) const { Add({capsule.radius_m, capsule.height_m, 0}); }
  void operator()(const Cylinder& rod) const { Add({rod.radius_m, rod.height_m, 0}); }
  void operator()(const ConvexHull& hull) const { Add(hull.points_m); }
  void operator()(const TriangleMesh& mesh) const { Add(mesh.vertices_m); }

  std::vector<double>& numbers;
};

// Round parts stay round, and the others become triangles.
struct ShapeBuilder {
  void operator()(const Box& box) { mesh.Box({}, box.size_m, frontend::Tinted()); }
  void operator()(const Sphere& sphere) { (*this)(Capsule{sphere.radius_m, 0}); }
  void operator()(const Capsule& capsule) {
    const Vec3 half_m = kUp * std::max(capsule.height_m / 2 - capsule.radius_m, 0.0);
    solids.push_back(RoundSolid(pose * -half_m, pose * half_m, capsule.radius_m));
    reach_m = std::max(reach_m, Length(pose.position_m) + half_m.z + capsule.radius_m);
  }
  void operator()(const Cylinder& rod) {
    const Vec3 half_m = kUp * (rod.height_m / 2);
    mesh.Rod(-half_m, half_m, rod.radius_m, frontend::Tinted(), 20);
  }
  void operator()(const ConvexHull& hull) { mesh.Hull(hull.points_m, frontend::Tinted()); }
  void operator()(const TriangleMesh& given) {
    const auto corner = [&given](size_t i) { return given.vertices_m[given.triangles[i]]; };
    for (size_t i = 0; i + 2 < given.triangles.size(); i += 3)
      mesh.Triangle(corner(i), corner(i + 1), corner(i + 2), frontend::Tinted());
  }

  Pose pose{};
  frontend::Mesh mesh{};
  Value::Array solids{};
  double reach_m = 0;
};

}  // namespace

int64_t PackedColour(const Colour& colour) {
  const std::array<uint8_t, 4> bytes = frontend::BytesOf(colour);
  return bytes[0] << 16 | bytes[1] << 8 | bytes[2];
}

LookBook::LookBook(std::span<const frontend::Model> models, std::span<const LevelAsset> assets)
    : library_(models, assets) {}

int LookBook::OfModel(const std::string& name) {
  if (const auto known = models_.find(name); known != models_.end()) return known->second;
  std::vector<Vertex> vertices;
  for (const frontend::Limb& limb : library_.Find(name).limbs) {
    if (const std::optional<Pose> swing = limb.movement ? limb.movement({}) : Pose{})
      AppendPosed(limb.mesh, Pose{limb.pivot_m} * *swing * Pose{-limb.pivot_m}, vertices);
  }
  return models_[name] = Keep(std::move(vertices), {}, 0);
}

int LookBook::OfShape(const Shape& shape) {
  std::vector<double> numbers;
  for (const auto& [primitive, pose] : shape) {
    const ShapeMeasurer measurer{numbers};
    measurer.Add(pose.position_m);
    measurer.Add(RotationVector(pose.orientation));
    numbers.push_back(static_cast<double>(primitive.index()));
    std::visit(measurer, primitive);
  }
  for (double& number : numbers) number = static_cast<double>(Thousandths(number));
  if (const auto known = shapes_.find(numbers); known != shapes_.end()) return known->second;
  ShapeBuilder builder;
  std::vector<Vertex> vertices;
  for (const auto& [primitive, pose] : shape) {
    builder.pose = pose;
    builder.mesh.Clear();
    std::visit(builder, primitive);
    AppendPosed(builder.mesh, pose, vertices);
  }
  if (shapes_.size() == kMostKnownShapes) shapes_.clear();
  return shapes_[numbers] = Keep(std::move(vertices), std::move(builder.solids), builder.reach_m);
}

int LookBook::Keep(std::vector<Vertex> vertices, Value::Array solids, double reach_m) {
  for (const Vertex& vertex : vertices) reach_m = std::max(reach_m, Length(PlaceOf(vertex)));
  const auto index = static_cast<int>(looks_.size());
  if (bytes_ > kLookBytes) {
    const auto size = static_cast<int>(Log(std::clamp(reach_m, 1e-3, 1e4)) / Log(kBallStep));
    const auto [ball, added] = balls_.try_emplace(size, index);
    if (!added) return ball->second;
    solids = {RoundSolid({}, {}, reach_m)};
  } else if (vertices.size() > 3 * kMostLookTriangles) {
    wrapped_ = true;
    AppendSolids(Wrapped(vertices), solids);
  } else {
    AppendSolids(vertices, solids);
  }
  bytes_ += ToScriptJson(looks_.emplace_back(std::move(solids))).size();
  reaches_m_.push_back(reach_m);
  return index;
}

Value LookBook::Finish(std::vector<std::string>& thinned) && {
  if (wrapped_) {
    thinned.push_back(
        Cat("A model of over ", kMostLookTriangles, " triangles is drawn as its convex hull."));
  }
  if (!balls_.empty()) {
    thinned.push_back(Cat("After the first ", looks_.size() - balls_.size(),
                          " shapes, each is drawn as the ball around it."));
  }
  return std::move(looks_);
}

}  // namespace afield

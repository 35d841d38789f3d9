#include "core/physics/contact_points.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

// Points whose depths differ by less are level with each other.
constexpr double kLevelM = 0.0002;
// A shape that is no deeper than this in a triangle's plane meets only its face.
constexpr double kSkimM = 0.0015;
// The cosine within which a face is taken to be what the other shape rests on.
constexpr double kFacing = 0.999;
// More than a resting body sinks in, so that it slides from one box onto the next that abuts it.
constexpr double kLipM = 0.0005;

// The flat face of one solid, and the core of another that comes down on it.
struct Footprint {
  Vec3 origin_m;  // On the flat solid's surface.
  Vec3 normal;    // Out of it.
  double radius_m;
  double reach_m;
  std::vector<Gap>& points;
  double least_m = BT_LARGE_FLOAT;

  double DistanceOf(Vec3 core_m) const { return Dot(core_m - origin_m, normal) - radius_m; }
  void Add(Vec3 core_m) {
    const double distance_m = DistanceOf(core_m);
    if (distance_m > reach_m) return;
    least_m = std::min(least_m, distance_m);
    points.push_back({distance_m, core_m - normal * (distance_m + radius_m), normal});
  }
  void AddAll(const Face& face) {
    for (const Vec3& corner_m : face.corners()) Add(corner_m);
  }
  bool Lacks(double distance_m) const { return distance_m < least_m - kLevelM; }
};

void AddOnGround(const Solid& solid, const Solid& ground, double reach_m,
                 std::vector<Gap>& points) {
  Footprint print{ground.axes.origin_m, kUp, solid.radius_m, reach_m, points};
  Face face;
  solid.FindFace(-kUp, face);
  print.AddAll(face);
  const Vec3 lowest_m = solid.Furthest(-kUp);
  if (print.Lacks(print.DistanceOf(lowest_m))) print.Add(lowest_m);
}

// `found` and the points are out of the flat solid.
void AddOnFace(const Solid& solid, const Solid& flat, const Face& face, const Separation& found,
               double reach_m, std::vector<Gap>& points) {
  Footprint print{face.corners()[0] + face.normal * flat.radius_m, face.normal, solid.radius_m,
                  reach_m, points};
  Face incident;
  solid.FindFace(-face.normal, incident);
  incident.ClipTo(face);
  print.AddAll(incident);
  if (!print.Lacks(found.distance_m)) return;
  const bool unheld = print.least_m > reach_m && found.distance_m < -kLipM;
  if (found.exact || unheld || face.Covers(found.point_m)) points.push_back(found);
}

// Two capsules or cylinders that lie side by side, or one along an edge, need a point at each end.
void AddAlongLine(const Solid& solid, const Face& line, const Face& other, const Solid& under,
                  const Gap& found, double reach_m, std::vector<Gap>& points) {
  if (line.corners().size() != 2 || other.corners().size() != 2) return;
  const Vec3 from_m = line.corners()[0];
  const Vec3 along_m = line.corners()[1] - from_m;
  const Vec3 other_m = other.corners()[1] - other.corners()[0];
  const double square = Dot(along_m, along_m);
  const double parallel = Dot(along_m, other_m);
  if (parallel * parallel < 0.99 * square * Dot(other_m, other_m)) return;
  for (const Vec3& end_m : other.corners()) {
    const Vec3 at_m =
        from_m + along_m * std::clamp(Dot(end_m - from_m, along_m) / square, 0.0, 1.0);
    const Vec3 below_m = BetweenSegments(at_m, {}, other.corners()[0], other_m).second_m;
    const double cores_m = Dot(at_m - below_m, found.normal);
    const double distance_m = cores_m - solid.radius_m - under.radius_m;
    const Vec3 point_m = below_m + found.normal * under.radius_m;
    const Vec3 apart_m = point_m - found.point_m;
    if (distance_m > reach_m || Dot(apart_m, apart_m) < square * 0.01) continue;
    points.push_back({distance_m, point_m, found.normal});
  }
}

// Whether the solid is out of reach beyond one of the polygon's edges. Only those that `hint_m`, a
// point of its core, is beyond are tried.
bool LiesBeside(const Solid& solid, const Face& polygon, Vec3 hint_m, double reach_m) {
  Vec3 from_m = polygon.corners().back();
  for (const Vec3& to_m : polygon.corners()) {
    const Vec3 outward = Cross(to_m - std::exchange(from_m, to_m), polygon.normal);
    if (Dot(hint_m - to_m, outward) <= 0) continue;
    const double beyond = Dot(solid.Furthest(-outward) - to_m, outward);
    const double least_m = reach_m + solid.radius_m;
    if (beyond > 0 && beyond * beyond > least_m * least_m * Dot(outward, outward)) return true;
  }
  return false;
}

void ReverseFrom(size_t first, std::vector<Gap>& points) {
  for (Gap& point : std::span(points).subspan(first)) point = point.Reversed();
}

void AddPoints(const Solid& first, const Solid& second, const Separation& found, double reach_m,
               std::vector<Gap>& points) {
  if (first.ball() || second.ball()) return points.push_back(found);
  if (second.kind == Solid::Kind::kGround) return AddOnGround(first, second, reach_m, points);
  const size_t begin = points.size();
  if (first.kind == Solid::Kind::kGround) {
    AddOnGround(second, first, reach_m, points);
    return ReverseFrom(begin, points);
  }
  Face of_first;
  Face of_second;
  first.FindFace(-found.normal, of_first, kLipM);
  second.FindFace(found.normal, of_second, kLipM);
  const double first_facing = -Dot(of_first.normal, found.normal);
  const double second_facing = Dot(of_second.normal, found.normal);
  if (second_facing > kFacing && second_facing >= first_facing) {
    AddOnFace(first, second, of_second, found, reach_m, points);
  } else if (first_facing > kFacing) {
    AddOnFace(second, first, of_first, {found.Reversed(), found.exact}, reach_m, points);
    ReverseFrom(begin, points);
  } else {
    points.push_back(found);
    AddAlongLine(first, of_first, of_second, second, found, reach_m, points);
  }
}

}  // namespace

double FindContactPoints(const Solid& first, const Solid& second, double reach_m,
                         std::vector<Gap>& points) {
  const Separation found = Separate(first, second, reach_m);
  if (found.distance_m <= reach_m) AddPoints(first, second, found, reach_m, points);
  return found.distance_m;
}

Gap MiddleOfContact(const Solid& first, const Solid& second, const Separation& separation) {
  std::vector<Gap> points;
  AddPoints(first, second, separation, separation.distance_m + kLevelM, points);
  if (points.empty()) {
    return separation.exact
               ? Gap(separation)
               : Gap{separation.distance_m, ExactGap(first, second).point_m, separation.normal};
  }
  Vec3 sum_m{};
  for (const Gap& point : points) sum_m += point.point_m;
  return {separation.distance_m, sum_m / static_cast<double>(points.size()), separation.normal};
}

void MeshContacts::Add(const Solid& solid, const btTransform& world_from_mesh, Vec3 a_m, Vec3 b_m,
                       Vec3 c_m, double reach_m) {
  const Axes axes = Axes::Of(world_from_mesh);
  const Vec3 corner_m = axes.World(a_m);
  Face flat;
  flat.normal = axes.Turn(Normalized(Cross(b_m - a_m, c_m - a_m)));
  if (flat.normal == Vec3{}) return;
  if (Dot(solid.axes.origin_m - corner_m, flat.normal) < 0) {
    flat.normal = -flat.normal;
    std::swap(b_m, c_m);
  }
  Footprint print{corner_m, flat.normal, solid.radius_m, reach_m, on_faces_};
  const Vec3 lowest_m = solid.Furthest(-flat.normal);
  const double lowest_distance_m = print.DistanceOf(lowest_m);
  if (lowest_distance_m > reach_m) return;
  flat.Add(corner_m);
  flat.Add(axes.World(b_m));
  flat.Add(axes.World(c_m));
  if (lowest_distance_m >= -kSkimM && solid.kind != Solid::Kind::kRound) {
    Face incident;
    solid.FindFace(-flat.normal, incident);
    incident.ClipTo(flat);
    print.AddAll(incident);
    if (print.Lacks(lowest_distance_m) && flat.Covers(lowest_m)) print.Add(lowest_m);
    return;
  }
  if (LiesBeside(solid, flat, lowest_m, reach_m)) return;
  const TrianglePolytope triangle(a_m, b_m, c_m);
  size_t kept = on_edges_.size();
  const size_t begin = kept;
  FindContactPoints(solid, Solid(triangle, world_from_mesh), reach_m, on_edges_);
  for (const Gap& point : std::span(on_edges_).subspan(begin)) {
    if (Dot(point.normal, flat.normal) > 1 - 1e-9) {
      on_faces_.push_back(point);
    } else {
      on_edges_[kept++] = point;
    }
  }
  on_edges_.resize(kept);
}

void MeshContacts::MoveTo(std::vector<Gap>& points) {
  points.insert(points.end(), on_faces_.begin(), on_faces_.end());
  for (const Gap& edge : on_edges_) {
    const auto is_seam_of = [&edge](const Gap& face) {
      return face.distance_m <= edge.distance_m + kLevelM &&
             std::abs(Dot(edge.point_m - face.point_m, face.normal)) < kLevelM;
    };
    if (std::none_of(on_faces_.begin(), on_faces_.end(), is_seam_of)) points.push_back(edge);
  }
  on_faces_.clear();
  on_edges_.clear();
}

void KeepBest(std::vector<Gap>& points, size_t most, double size_m) {
  if (points.size() <= kMostInManifold) return;
  Gap* deepest = points.data();
  for (Gap& point : points) {
    if (point.distance_m < deepest->distance_m - kLevelM / 4) deepest = &point;
  }
  std::swap(points[0], *deepest);
  // A point that is not yet touching, as on a rough floor, must not crowd out one that is.
  const double level_m = std::max(points[0].distance_m, 0.0);
  const double size_m2 = size_m * size_m;
  size_t kept = 1;
  for (; kept < std::min(most, points.size()); ++kept) {
    Gap* best = nullptr;
    // Beyond the first few, a point must stand well apart from the others.
    double best_worth = size_m2 * (kept < kMostInManifold ? 1e-8 : 0.003);
    for (Gap& point : std::span(points).subspan(kept)) {
      const double height = 1 + std::max(point.distance_m - level_m, 0.0) / (4 * kLevelM);
      const double to_beat = best_worth * height * height;
      double worth = BT_LARGE_FLOAT;
      for (const Gap& other : std::span(points).first(kept)) {
        const Vec3 apart_m = point.point_m - other.point_m;
        worth = std::min(
            worth, Dot(apart_m, apart_m) + 2 * size_m2 * (1 - Dot(point.normal, other.normal)));
        if (worth <= to_beat) break;
      }
      if (worth <= to_beat) continue;
      best = &point;
      best_worth = worth / (height * height) * 1.01;
    }
    if (best == nullptr) break;
    std::swap(points[kept], *best);
  }
  points.resize(kept);
}

}  // namespace afield

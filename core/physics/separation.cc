#include "core/physics/separation.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

namespace afield {
namespace {

using Kind = Solid::Kind;

// With more edges or pairs of them than this, GJK is quicker than trying them all.
constexpr size_t kMostEdges = 248;
constexpr size_t kMostEdgePairs = 6000;

// No other direction can be much better for an overlap as shallow as this.
constexpr double kShallowM = 0.001;

// A later axis must beat an earlier one by this much, so that a resting body keeps the same face.
double ClearlyMoreThan(double distance_m) {
  return distance_m + 2e-5 + (distance_m < 0 ? distance_m * -0.02 : 0);
}

Separation Flipped(const Separation& found) { return {found.Reversed(), found.exact}; }

// From the gap between the cores, in the second's frame.
Separation BetweenSurfaces(const Solid& first, const Solid& second, const Gap& cores,
                           bool exact = true) {
  return {{cores.distance_m - first.radius_m - second.radius_m,
           second.axes.World(cores.point_m + cores.normal * second.radius_m),
           second.axes.Turn(cores.normal)},
          exact};
}

Gap ByGjk(const Solid& first, const Solid& second) {
  if (first.shape == nullptr) return ByGjk(second, first).Reversed();
  std::optional<btTriangleShape> triangle;
  if (second.shape == nullptr) {
    const std::span<const Vec3> corners_m = second.polytope->vertices_m;
    triangle.emplace(ToBullet(corners_m[0]), ToBullet(corners_m[1]), ToBullet(corners_m[2]));
    triangle->setMargin(0);
  }
  const auto* a = static_cast<const btConvexShape*>(first.shape);
  const auto* b = triangle ? &*triangle : static_cast<const btConvexShape*>(second.shape);
  btVoronoiSimplexSolver simplex;
  btGjkEpaPenetrationDepthSolver penetration;
  btGjkPairDetector detector(a, b, &simplex, &penetration);
  btGjkPairDetector::ClosestPointInput input;
  input.m_transformA = *first.transform;
  input.m_transformB = *second.transform;
  btPointCollector closest;
  detector.getClosestPoints(input, closest, nullptr);
  if (closest.m_hasResult) {
    return {closest.m_distance, FromBullet(closest.m_pointInWorld),
            FromBullet(closest.m_normalOnBInWorld)};
  }
  // There is no direction to find when the shapes' middles coincide.
  return {-a->getMargin() - b->getMargin(), first.axes.origin_m, kUp};
}

Separation AboveGround(const Solid& solid, const Solid& ground) {
  const Vec3 lowest_m = solid.Furthest(-kUp);
  const double ground_m = ground.axes.origin_m.z;
  return {{lowest_m.z - solid.radius_m - ground_m, {lowest_m.x, lowest_m.y, ground_m}, kUp}};
}

Separation BetweenRounds(const Solid& first, const Solid& second) {
  NearestPoints nearest{first.axes.origin_m, second.axes.origin_m};
  if (!first.ball() || !second.ball()) {
    const Vec3 a_m = first.axes.z * first.half_m.z;
    const Vec3 b_m = second.axes.z * second.half_m.z;
    nearest = BetweenSegments(nearest.first_m - a_m, a_m * 2, nearest.second_m - b_m, b_m * 2);
  }
  const Vec3 apart_m = nearest.first_m - nearest.second_m;
  const double distance_m = Length(apart_m);
  Vec3 normal = apart_m * (1 / distance_m);
  if (distance_m < 1e-9) {
    normal = Normalized(Cross(first.axes.z, second.axes.z));
    if (normal == Vec3{}) normal = first.ball() ? second.axes.x : first.axes.x;
  }
  return {{distance_m - first.radius_m - second.radius_m,
           nearest.second_m + normal * second.radius_m, normal}};
}

Separation BallToBox(const Solid& ball, const Solid& box) {
  const Vec3 at_m = box.axes.Local(ball.axes.origin_m);
  const Vec3& half_m = box.half_m;
  const Vec3 out_m = Abs(at_m) - half_m;
  // Without a branch, which could not be predicted.
  const Vec3 apart_m = WithSigns((out_m + Abs(out_m)) * 0.5, at_m);
  if (const double distance_m = Length(apart_m); distance_m > 0) {
    return BetweenSurfaces(ball, box, {distance_m, at_m - apart_m, apart_m * (1 / distance_m)});
  }
  const Vec3 axis = out_m.z >= std::max(out_m.x, out_m.y) ? kUp
                    : out_m.x >= out_m.y                  ? kForward
                                                          : kLeft;
  const Vec3 normal = Dot(at_m, axis) < 0 ? -axis : axis;
  return BetweenSurfaces(ball, box, {Dot(out_m, axis), at_m - normal * Dot(out_m, axis), normal});
}

// A segment is nearest to a polytope either with an end over a side, or at an edge.
Separation RoundToPolytope(const Solid& round, const Solid& second, double enough_m) {
  const Polytope& polytope = *second.polytope;
  const Vec3 middle_m = second.axes.Local(round.axes.origin_m);
  const Vec3 half_m = second.axes.Unturn(round.axes.z) * round.half_m.z;
  const Polytope::Side* side = polytope.sides.data();
  double above_m = -BT_LARGE_FLOAT;
  for (const Polytope::Side& it : polytope.sides) {
    const double height_m =
        Dot(middle_m, it.normal) - std::abs(Dot(half_m, it.normal)) - it.offset_m;
    side = height_m > above_m ? &it : side;
    above_m = std::max(above_m, height_m);
  }
  const Vec3 end_m = Dot(half_m, side->normal) > 0 ? middle_m - half_m : middle_m + half_m;
  const Gap over_side{above_m, end_m - side->normal * above_m, side->normal};
  if (above_m - round.radius_m - second.radius_m > enough_m) {
    return BetweenSurfaces(round, second, over_side, false);
  }
  if (above_m < 0 ? round.ball() : side->Covers(end_m)) {
    return BetweenSurfaces(round, second, over_side);
  }

  NearestPoints nearest{};
  double least_m2 = BT_LARGE_FLOAT;
  for (const Polytope::Edge& edge : polytope.edges) {
    const Vec3 offset_m = middle_m - edge.from_m;
    const auto behind = [&](Vec3 normal) {
      return Dot(offset_m, normal) + std::abs(Dot(half_m, normal)) < 0;
    };
    if (behind(edge.left) && behind(edge.right)) continue;
    const NearestPoints points =
        BetweenSegments(middle_m - half_m, half_m * 2, edge.from_m, edge.along_m);
    const Vec3 apart_m = points.first_m - points.second_m;
    if (Dot(apart_m, apart_m) >= least_m2) continue;
    least_m2 = Dot(apart_m, apart_m);
    nearest = points;
  }
  if (least_m2 < BT_LARGE_FLOAT && least_m2 > 1e-24) {
    const double distance_m = std::sqrt(least_m2);
    const Vec3 normal = (nearest.first_m - nearest.second_m) / distance_m;
    const bool parts_them =
        above_m > 0 || Dot(polytope.Furthest(normal) - nearest.second_m, normal) < distance_m / 2;
    if (parts_them) return BetweenSurfaces(round, second, {distance_m, nearest.second_m, normal});
  }
  return {ByGjk(round, second)};
}

// The edge of each box whose common normal parts them most, in the frame of the second. The lanes
// are the second's axes.
std::pair<Vec3, Vec3> WidestEdges(const Axes& a, Vec3 a_half_m, Vec3 b_half_m) {
  const auto next = [](Lanes v) { return __builtin_shufflevector(v, v, 1, 2, 0, 0); };
  const auto last = [](Lanes v) { return __builtin_shufflevector(v, v, 2, 0, 1, 1); };
  const auto size = [](Lanes v) { return Max(v, -v); };
  const std::array<Vec3, 3> axes = {a.x, a.y, a.z};
  const std::array<Lanes, 3> edges = {Packed(a.x), Packed(a.y), Packed(a.z)};
  const Lanes apart = Packed(a.origin_m);
  const Lanes own = Packed(a_half_m);
  const Lanes other = Packed(b_half_m);
  float widest = -std::numeric_limits<float>::infinity();
  size_t found = 0;
  for (size_t i = 0; i < 3; ++i) {
    const Lanes u = next(edges[i]);
    const Lanes v = last(edges[i]);
    const Lanes out = size(next(apart) * v - last(apart) * u) - next(other) * size(v) -
                      last(other) * size(u) - size(edges[(i + 2) % 3]) * own[(i + 1) % 3] -
                      size(edges[(i + 1) % 3]) * own[(i + 2) % 3];
    const Lanes square = u * u + v * v;
    const Lanes gap = square > 1e-7F ? out / Sqrt(square + 1e-20F) : Splat(-1e30F);
    for (size_t j = 0; j < 3; ++j) {
      found = gap[j] > widest ? 4 * i + j : found;
      widest = std::max(widest, gap[j]);
    }
  }
  constexpr std::array<Vec3, 3> kOwnAxes = {kForward, kLeft, kUp};
  return {axes[found / 4], kOwnAxes[found % 4]};
}

// The separating axis test: three faces of each box, and nine pairs of edges.
Separation BetweenBoxes(const Solid& first, const Solid& second, double enough_m) {
  const Axes a = second.axes.Local(first.axes);
  const Vec3& a_m = first.half_m;
  const Vec3& b_m = second.half_m;
  const Vec3 out_of_b =
      Abs(a.origin_m) - b_m - (Abs(a.x) * a_m.x + Abs(a.y) * a_m.y + Abs(a.z) * a_m.z);
  const Vec3 out_of_a = Abs(a.Unturn(a.origin_m)) - a_m -
                        Vec3{Dot(Abs(a.x), b_m), Dot(Abs(a.y), b_m), Dot(Abs(a.z), b_m)};
  const auto widest = [](Vec3 out_m, const Axes& axes) {
    if (out_m.z >= std::max(out_m.x, out_m.y)) return Gap{out_m.z, {}, axes.z};
    return out_m.x >= out_m.y ? Gap{out_m.x, {}, axes.x} : Gap{out_m.y, {}, axes.y};
  };
  Gap best = widest(out_of_b, {});
  const Gap of_first = widest(out_of_a, a);
  const bool first_has_face = of_first.distance_m > ClearlyMoreThan(best.distance_m);
  if (first_has_face) best = of_first;

  Vec3 a_edge{};
  Vec3 b_edge{};
  if (best.distance_m <= enough_m) {
    const auto [of_a, of_b] = WidestEdges(a, a_m, b_m);
    const Vec3 axis = Normalized(Cross(of_a, of_b));
    const double out_m =
        std::abs(Dot(a.origin_m, axis)) - Dot(Abs(axis), b_m) - Dot(Abs(a.Unturn(axis)), a_m);
    if (axis != Vec3{} && out_m > ClearlyMoreThan(best.distance_m)) {
      best = {out_m, {}, axis};
      a_edge = of_a;
      b_edge = of_b;
    }
  }
  const Vec3 normal =
      second.axes.Turn(Dot(best.normal, a.origin_m) < 0 ? -best.normal : best.normal);
  if (best.distance_m > enough_m) return {{best.distance_m, {}, normal}, false};
  if (a_edge == Vec3{}) {
    const Vec3 point_m = first_has_face ? second.Furthest(normal)
                                        : first.Furthest(-normal) - normal * best.distance_m;
    return {{best.distance_m, point_m, normal}, false};
  }
  // An edge runs from the furthest corner to its mirror image.
  const auto edge_from = [](const Solid& box, Vec3 corner_m, Vec3 along) {
    return along * (-2 * Dot(corner_m - box.axes.origin_m, along));
  };
  const Vec3 a_corner_m = first.Furthest(-normal);
  const Vec3 b_corner_m = second.Furthest(normal);
  const NearestPoints nearest =
      BetweenSegments(a_corner_m, edge_from(first, a_corner_m, second.axes.Turn(a_edge)),
                      b_corner_m, edge_from(second, b_corner_m, second.axes.Turn(b_edge)));
  return {{best.distance_m, nearest.second_m, normal}, best.distance_m <= 0};
}

// The side of `flat` that `other` is furthest out of, in the frame of `flat`.
Gap OverSides(const Polytope& flat, const Polytope& other, const Axes& flat_from_other,
              double enough_m) {
  // With few vertices, it is quicker to move them than the normal of each side.
  Face moved;
  const bool few = other.vertices_m.size() <= std::min(flat.sides.size(), Face::kMostCorners);
  for (const Vec3& vertex_m : other.vertices_m.first(few ? other.vertices_m.size() : 0)) {
    moved.Add(flat_from_other.World(vertex_m));
  }
  const Polytope::Side* best = flat.sides.data();
  double highest_m = -BT_LARGE_FLOAT;
  for (const Polytope::Side& side : flat.sides) {
    const Vec3 normal = few ? side.normal : flat_from_other.Unturn(side.normal);
    double height_m = BT_LARGE_FLOAT;
    for (const Vec3& vertex_m : few ? moved.corners() : other.vertices_m) {
      height_m = std::min(height_m, Dot(vertex_m, normal));
    }
    height_m += (few ? 0 : Dot(flat_from_other.origin_m, side.normal)) - side.offset_m;
    if (height_m > enough_m) return {height_m, {}, side.normal};
    best = height_m > highest_m ? &side : best;
    highest_m = std::max(highest_m, height_m);
  }
  const Vec3 lowest_m =
      flat_from_other.World(other.Furthest(flat_from_other.Unturn(-best->normal)));
  return {highest_m, lowest_m - best->normal * highest_m, best->normal};
}

// The separating axis test. Two edges matter only if their arcs cross on the Gauss map.
Separation BetweenPolytopes(const Solid& first, const Solid& second, double enough_m) {
  const double cores_m = enough_m + first.radius_m + second.radius_m;
  const Axes a = second.axes.Local(first.axes);
  Gap best = OverSides(*second.polytope, *first.polytope, a, cores_m);
  if (best.distance_m > cores_m) return BetweenSurfaces(first, second, best, false);
  const Gap of_first =
      OverSides(*first.polytope, *second.polytope, first.axes.Local(second.axes), cores_m)
          .Reversed();
  if (of_first.distance_m > ClearlyMoreThan(best.distance_m)) {
    best = {of_first.distance_m, a.World(of_first.point_m), a.Turn(of_first.normal)};
  }
  bool at_edges = false;
  double to_beat_m = ClearlyMoreThan(best.distance_m);
  for (const Polytope::Edge& edge : first.polytope->edges) {
    if (best.distance_m > cores_m) break;
    const Vec3 along_m = a.Turn(edge.along_m);
    const Vec3 outward = a.Turn(edge.outward);
    const Polytope::EdgeLanes own{Vec3Lanes::All(along_m), Vec3Lanes::All(a.Turn(edge.left)),
                                  Vec3Lanes::All(a.Turn(edge.right))};
    std::array<uint8_t, kMostEdges + 4> crossing;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    size_t count = 0;
    uint8_t index = 0;
    for (const Polytope::EdgeLanes& four : second.polytope->edge_lanes) {
      const Lanes apart = Max(Dot(four.left, own.along) * Dot(four.right, own.along),
                              Dot(own.left, four.along) * Dot(own.right, four.along));
      for (int lane = 0; lane < 4; ++lane) {
        crossing[count] = index++;
        count += apart[lane] < 0;
      }
    }
    for (const uint8_t crossed : std::span(crossing).first(count)) {
      const Polytope::Edge& other = second.polytope->edges[crossed];
      Vec3 axis = Cross(along_m, other.along_m);
      if (Dot(axis, other.outward) < 0) axis = -axis;
      const double square = Dot(axis, axis);
      if (Dot(axis, outward) >= 0 ||
          square < 1e-10 * Dot(along_m, along_m) * Dot(other.along_m, other.along_m)) {
        continue;
      }
      const Vec3 normal = axis / std::sqrt(square);
      const Vec3 from_m = a.World(edge.from_m);
      if (Dot(from_m - other.from_m, normal) <= to_beat_m) continue;
      // Measured again, since an axis that is all but a side's may have been given the wrong sign.
      const double out_m = Dot(
          a.World(first.polytope->Furthest(a.Unturn(-normal))) - second.polytope->Furthest(normal),
          normal);
      if (out_m <= to_beat_m) continue;
      best = {to_beat_m = out_m,
              BetweenSegments(from_m, along_m, other.from_m, other.along_m).second_m, normal};
      at_edges = true;
    }
  }
  return BetweenSurfaces(first, second, best,
                         at_edges && best.distance_m <= first.radius_m + second.radius_m);
}

Separation BallToCylinder(const Solid& ball, const Solid& cylinder) {
  const Vec3 at_m = cylinder.axes.Local(ball.axes.origin_m);
  const double radial_m = Length(Horizontal(at_m));
  const Vec3 outward = radial_m > 0 ? Horizontal(at_m) / radial_m : kForward;
  const Vec3 along = at_m.z < 0 ? -kUp : kUp;
  const double beside_m = radial_m - cylinder.half_m.x;
  const double beyond_m = std::abs(at_m.z) - cylinder.half_m.z;
  Gap gap{std::max(beside_m, beyond_m), {}, beside_m > beyond_m ? outward : along};
  if (beside_m > 0 && beyond_m > 0) {
    gap.distance_m = std::sqrt(beside_m * beside_m + beyond_m * beyond_m);
    gap.normal = (outward * beside_m + along * beyond_m) / gap.distance_m;
  }
  gap.point_m = at_m - gap.normal * gap.distance_m;
  return BetweenSurfaces(ball, cylinder, gap);
}

bool HasSides(const Solid& solid) { return solid.polytope && !solid.polytope->sides.empty(); }

// Spares GJK where a flat face of the second, or its round side, parts the two; or where the first
// comes down squarely on such a face.
std::optional<Separation> OverFaceOf(const Solid& first, const Solid& second, double enough_m) {
  const Vec3 centre_m = second.axes.Local(first.axes.origin_m);
  const auto over = [&](Vec3 normal, double offset_m) {
    const Vec3 lowest_m = second.axes.Local(first.Furthest(second.axes.Turn(-normal)));
    const double height_m = Dot(lowest_m, normal) - offset_m;
    return Gap{height_m, lowest_m - normal * height_m, normal};
  };
  const double cores_m = enough_m + first.radius_m + second.radius_m;
  Gap best{-BT_LARGE_FLOAT};
  bool covered = false;
  if (second.kind == Kind::kCylinder) {
    const Gap aside = over(Normalized(Horizontal(centre_m)), second.half_m.x);
    if (aside.distance_m > cores_m) return BetweenSurfaces(first, second, aside, false);
    best = over(centre_m.z < 0 ? -kUp : kUp, second.half_m.z);
    covered = Length(Horizontal(best.point_m)) <= second.half_m.x;
  } else if (HasSides(second) && second.polytope->sides.size() <= 64) {
    const Polytope::Side* side = nullptr;
    for (const Polytope::Side& it : second.polytope->sides) {
      if (Dot(centre_m, it.normal) - it.offset_m <= best.distance_m) continue;
      const Gap gap = over(it.normal, it.offset_m);
      if (gap.distance_m <= best.distance_m) continue;
      best = gap;
      side = &it;
    }
    covered = side != nullptr && side->Covers(best.point_m);
  }
  const bool exact = covered && best.distance_m > -kShallowM;
  if (!exact && best.distance_m <= cores_m) return std::nullopt;
  return BetweenSurfaces(first, second, best, exact);
}

}  // namespace

NearestPoints BetweenSegments(Vec3 first_m, Vec3 first_along_m, Vec3 second_m,
                              Vec3 second_along_m) {
  const auto share = [](double part, double whole) {
    return part <= 0 ? 0 : part >= whole ? 1 : part / whole;
  };
  const Vec3 offset_m = second_m - first_m;
  const double aa = Dot(first_along_m, first_along_m);
  const double bb = Dot(second_along_m, second_along_m);
  const double ab = Dot(first_along_m, second_along_m);
  const double a_offset = Dot(first_along_m, offset_m);
  const double b_offset = Dot(second_along_m, offset_m);
  const double skew = aa * bb - ab * ab;
  double a = skew > 1e-14 * aa * bb ? share(a_offset * bb - b_offset * ab, skew) : 0;
  const double b = share(a * ab - b_offset, bb);
  if (b == 0 || b == 1) a = share(b * ab + a_offset, aa);
  return {first_m + first_along_m * a, second_m + second_along_m * b};
}

Separation Separate(const Solid& first, const Solid& second, double enough_m) {
  if (second.kind == Kind::kGround) return AboveGround(first, second);
  if (first.kind == Kind::kGround) return Flipped(AboveGround(second, first));
  if (first.kind == Kind::kRound) {
    if (second.kind == Kind::kRound) return BetweenRounds(first, second);
    if (second.kind == Kind::kBox && first.ball()) return BallToBox(first, second);
    if (second.kind == Kind::kCylinder && first.ball()) return BallToCylinder(first, second);
    if (HasSides(second)) return RoundToPolytope(first, second, enough_m);
  } else if (second.kind == Kind::kRound) {
    return Flipped(Separate(second, first, enough_m));
  } else if (first.kind == Kind::kBox && second.kind == Kind::kBox) {
    return BetweenBoxes(first, second, enough_m);
  } else if (HasSides(first) && HasSides(second) &&
             std::max(first.polytope->edges.size(), second.polytope->edges.size()) <= kMostEdges &&
             first.polytope->edges.size() * second.polytope->edges.size() <= kMostEdgePairs) {
    // The edges of the first are turned into the frame of the second, so it should have fewer.
    return first.polytope->edges.size() <= second.polytope->edges.size()
               ? BetweenPolytopes(first, second, enough_m)
               : Flipped(BetweenPolytopes(second, first, enough_m));
  }
  if (const auto found = OverFaceOf(first, second, enough_m)) return *found;
  if (const auto found = OverFaceOf(second, first, enough_m)) return Flipped(*found);
  return {ByGjk(first, second)};
}

Gap ExactGap(const Solid& first, const Solid& second) {
  if (first.polytope && second.polytope) return ByGjk(first, second);
  return Separate(first, second, BT_LARGE_FLOAT);
}

}  // namespace afield

#include "core/physics/solid.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace afield {
namespace {

// A cylinder whose axis is closer than this to the direction presents its end.
constexpr double kOnEnd = 0.7;
// The cosine within which two facets of a hull are one side, which rounding has split.
constexpr double kOneSide = 1 - 1e-6;

using HullEdge = btConvexHullComputer::Edge;

// Calls `visit` with each edge around one of the hull's facets.
template <typename Visitor>
void ForEdgesOf(const btConvexHullComputer& hull, size_t facet, Visitor visit) {
  const HullEdge* const first = &hull.edges[hull.faces[static_cast<int>(facet)]];
  const HullEdge* edge = first;
  do {
    visit(*edge);
    edge = edge->getNextEdgeOfFace();
  } while (edge != first);
}

void SortAnticlockwise(std::span<Vec3> corners_m, Vec3 normal) {
  const Vec3 middle_m = std::accumulate(corners_m.begin(), corners_m.end(), Vec3{}) /
                        static_cast<double>(corners_m.size());
  const Vec3 ahead = corners_m[0] - middle_m;
  const Vec3 left = Cross(normal, ahead);
  const auto angle = [&](Vec3 at_m) {
    return Atan2(Dot(at_m - middle_m, left), Dot(at_m - middle_m, ahead));
  };
  std::stable_sort(corners_m.begin(), corners_m.end(),
                   [&](Vec3 a_m, Vec3 b_m) { return angle(a_m) < angle(b_m); });
}

void FindBoxFace(const Solid& box, Vec3 local, double inset_m, Face& face) {
  const Vec3 size = Abs(local);
  const auto add = [&](Vec3 out, double sign, double out_m, Vec3 u, double u_m, Vec3 v,
                       double v_m) {
    const double inset = std::min(inset_m, std::min(u_m, v_m) / 10);
    face.normal = sign < 0 ? -out : out;
    const Vec3 middle_m = box.axes.origin_m + face.normal * out_m;
    const Vec3 across_m = u * (u_m - inset);
    const Vec3 up_m = v * (sign < 0 ? inset - v_m : v_m - inset);
    face.Add(middle_m + across_m + up_m);
    face.Add(middle_m - across_m + up_m);
    face.Add(middle_m - across_m - up_m);
    face.Add(middle_m + across_m - up_m);
  };
  const Axes& axes = box.axes;
  const Vec3& half_m = box.half_m;
  if (size.x >= size.y && size.x >= size.z) {
    add(axes.x, local.x, half_m.x, axes.y, half_m.y, axes.z, half_m.z);
  } else if (size.y >= size.z) {
    add(axes.y, local.y, half_m.y, axes.z, half_m.z, axes.x, half_m.x);
  } else {
    add(axes.z, local.z, half_m.z, axes.x, half_m.x, axes.y, half_m.y);
  }
}

void FindCylinderFace(const Solid& cylinder, Vec3 local, Face& face) {
  const Vec3& half_m = cylinder.half_m;
  if (std::abs(local.z) <= kOnEnd) {
    const Vec3 side_m = Normalized(Horizontal(local)) * half_m.x;
    face.Add(cylinder.axes.World(side_m + kUp * half_m.z));
    face.Add(cylinder.axes.World(side_m - kUp * half_m.z));
    return;
  }
  // The corners turn with the body. Ones that followed the direction would wander with every
  // tremor, and keep it going.
  const double sign = local.z > 0 ? 1 : -1;
  face.normal = cylinder.axes.z * sign;
  constexpr double kDiagonal = 0.7071067811865476;
  Vec3 rim_m = kForward * half_m.x;
  for (int corner = 0; corner < 8; ++corner) {
    face.Add(cylinder.axes.World({rim_m.x, rim_m.y * sign, half_m.z * sign}));
    rim_m = Vec3{rim_m.x - rim_m.y, rim_m.x + rim_m.y, 0} * kDiagonal;
  }
}

}  // namespace

bool Polytope::Side::Covers(Vec3 point_m) const {
  Vec3 from_m = corners_m.back();
  for (const Vec3& to_m : corners_m) {
    if (Dot(Cross(to_m - from_m, point_m - from_m), normal) < 0) return false;
    from_m = to_m;
  }
  return true;
}

Vec3 Polytope::Furthest(Vec3 direction) const {
  const Vec3* best = vertices_m.data();
  double most_m = -BT_LARGE_FLOAT;
  for (const Vec3& vertex_m : vertices_m) {
    const double along_m = Dot(vertex_m, direction);
    best = along_m > most_m ? &vertex_m : best;
    most_m = std::max(most_m, along_m);
  }
  return *best;
}

HullPolytope::HullPolytope(std::span<const Vec3> points_m) {
  btConvexHullComputer hull;
  hull.compute(&points_m[0].x, sizeof(Vec3), static_cast<int>(points_m.size()), 0, 0);
  // The hull's own vertices are rounded to a grid.
  for (int i = 0; i < hull.vertices.size(); ++i) {
    vertices_m_.push_back(points_m[static_cast<size_t>(hull.original_vertex_index[i])]);
  }
  if (vertices_m_.empty()) vertices_m_.push_back(points_m[0]);
  vertices_m = vertices_m_;
  const auto facets = static_cast<size_t>(hull.faces.size());
  if (facets < 4) return;

  const auto vertex = [&](int index) { return vertices_m_[static_cast<size_t>(index)]; };
  const auto index_of = [&](const HullEdge* edge) {
    return static_cast<size_t>(edge - &hull.edges[0]);
  };
  std::vector<Vec3> areas(facets);
  std::vector<size_t> facet_of(static_cast<size_t>(hull.edges.size()));
  for (size_t facet = 0; facet < facets; ++facet) {
    ForEdgesOf(hull, facet, [&](const HullEdge& edge) {
      facet_of[index_of(&edge)] = facet;
      areas[facet] += Cross(vertex(edge.getSourceVertex()) - vertices_m_[0],
                            vertex(edge.getTargetVertex()) - vertices_m_[0]);
    });
  }

  // Each side grows from its largest facet. A sliver's own normal says nothing.
  std::vector<size_t> order(facets);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return Length(areas[a]) > Length(areas[b]); });
  const double sliver = Length(areas[order[0]]) * 1e-9;
  std::vector<size_t> side_of(facets, facets);
  corners_m_.reserve(facet_of.size());
  for (const size_t seed : order) {
    if (side_of[seed] != facets) continue;
    const Vec3 normal = Normalized(areas[seed]);
    const size_t first = corners_m_.size();
    side_of[seed] = sides_.size();
    std::vector<size_t> joined = {seed};
    for (size_t i = 0; i < joined.size(); ++i) {
      ForEdgesOf(hull, joined[i], [&](const HullEdge& edge) {
        const size_t next = facet_of[index_of(edge.getReverseEdge())];
        if (side_of[next] == sides_.size()) return;
        const double area = Length(areas[next]);
        if (side_of[next] == facets &&
            (area <= sliver || Dot(areas[next], normal) > kOneSide * area)) {
          side_of[next] = sides_.size();
          joined.push_back(next);
          return;
        }
        const Vec3 from_m = corners_m_.emplace_back(vertex(edge.getSourceVertex()));
        if (side_of[next] == facets) return;
        const Vec3 other = sides_[side_of[next]].normal;
        edges_.push_back(
            {from_m, vertex(edge.getTargetVertex()) - from_m, normal, other, normal + other});
      });
    }
    const std::span<Vec3> corners = std::span(corners_m_).subspan(first);
    if (corners.size() < 3 || normal == Vec3{}) return;
    SortAnticlockwise(corners, normal);
    sides_.push_back({normal, Dot(Furthest(normal), normal), corners});
  }
  Publish();
}

HullPolytope::HullPolytope(Vec3 half_box_m) {
  const auto scaled = [half_box_m](Vec3 v) {
    return Vec3{v.x * half_box_m.x, v.y * half_box_m.y, v.z * half_box_m.z};
  };
  corners_m_.reserve(24);
  sides_.reserve(6);
  edges_.reserve(12);
  for (const Vec3 axis : {kForward, kLeft, kUp}) {
    const Vec3 u{axis.z, axis.x, axis.y};
    for (const Vec3 normal : {axis, -axis}) {
      const Vec3 v = Cross(normal, u);
      for (const Vec3 corner : {u + v, v - u, -u - v, u - v}) {
        corners_m_.push_back(scaled(normal + corner));
      }
      sides_.push_back({normal, Dot(axis, half_box_m), std::span(corners_m_).last(4)});
      for (const Vec3 side : {u, -u}) {
        edges_.push_back({scaled(normal + side - v), scaled(v * 2), normal, side, normal + side});
      }
    }
  }
  vertices_m = std::span(corners_m_).first(8);
  Publish();
}

void HullPolytope::Publish() {
  edge_lanes_.resize((edges_.size() + 3) / 4);
  for (size_t i = 0; i < edge_lanes_.size(); ++i) {
    const auto across = [&](Vec3 Edge::*part) {
      const auto lane = [&](size_t at) {
        return at < edges_.size() ? Packed(edges_[at].*part) : Lanes{};
      };
      return Vec3Lanes::Of(lane(4 * i), lane(4 * i + 1), lane(4 * i + 2), lane(4 * i + 3));
    };
    edge_lanes_[i] = {across(&Edge::along_m), across(&Edge::left), across(&Edge::right)};
  }
  sides = sides_;
  edges = edges_;
  edge_lanes = edge_lanes_;
}

TrianglePolytope::TrianglePolytope(Vec3 a_m, Vec3 b_m, Vec3 c_m)
    : corners_m_{a_m, b_m, c_m}, reversed_m_{a_m, c_m, b_m} {
  const Vec3 normal = Normalized(Cross(b_m - a_m, c_m - a_m));
  const double offset_m = Dot(normal, a_m);
  sides_ = {{{normal, offset_m, corners_m_}, {-normal, -offset_m, reversed_m_}}};
  const auto edge = [normal](Vec3 from_m, Vec3 to_m) {
    return Edge{from_m, to_m - from_m, normal, -normal, Cross(to_m - from_m, normal)};
  };
  edges_ = {edge(a_m, b_m), edge(b_m, c_m), edge(c_m, a_m)};
  vertices_m = corners_m_;
  if (normal != Vec3{}) sides = sides_;
  edges = edges_;
}

// Sutherland and Hodgman's clipping, against each edge in turn.
void Face::ClipTo(const Face& polygon) {
  Vec3 from_m = polygon.corners().back();
  for (const Vec3& to_m : polygon.corners()) {
    const Vec3 inward = Cross(polygon.normal, to_m - from_m);
    from_m = to_m;
    std::array<double, kRoom> inside;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    size_t kept = 0;
    for (size_t i = 0; i < size_; ++i) {
      inside[i] = Dot(corners_m_[i] - to_m, inward);
      kept += inside[i] >= 0;
    }
    if (kept == size_) continue;
    const size_t count = std::exchange(size_, 0);
    if (kept == 0) return;
    Face whole;
    for (size_t i = 0; i < count; ++i) whole.Add(corners_m_[i]);
    for (size_t i = 0; i < count; ++i) {
      const size_t next = i + 1 == count ? 0 : i + 1;
      if (inside[i] >= 0) Add(whole.corners_m_[i]);
      const bool back_along_segment = count == 2 && i == 1;
      if ((inside[i] >= 0) == (inside[next] >= 0) || back_along_segment) continue;
      Add(Lerp(whole.corners_m_[i], whole.corners_m_[next],
               inside[i] / (inside[i] - inside[next])));
    }
  }
}

Solid::Solid(const btCollisionShape& source, const btTransform& world_from_shape)
    : axes(Axes::Of(world_from_shape)),
      polytope(static_cast<const Polytope*>(source.getUserPointer())),
      shape(&source),
      transform(&world_from_shape) {
  const int type = source.getShapeType();
  if (type == STATIC_PLANE_PROXYTYPE) return;
  const auto& convex = static_cast<const btConvexInternalShape&>(source);
  const Vec3 inner_m = FromBullet(convex.getImplicitShapeDimensions());
  const double margin_m = convex.getMarginNV();
  if (type == SPHERE_SHAPE_PROXYTYPE || type == CAPSULE_SHAPE_PROXYTYPE) {
    kind = Kind::kRound;
    radius_m = inner_m.x;
    half_m.z = type == CAPSULE_SHAPE_PROXYTYPE ? inner_m.z : 0;
  } else if (type == CONVEX_HULL_SHAPE_PROXYTYPE) {
    kind = Kind::kHull;
    radius_m = margin_m;
  } else {
    kind = type == BOX_SHAPE_PROXYTYPE ? Kind::kBox : Kind::kCylinder;
    half_m = inner_m + Vec3{margin_m, margin_m, margin_m};
  }
}

Vec3 Solid::Furthest(Vec3 direction) const {
  const Vec3 local = axes.Unturn(direction);
  if (kind == Kind::kHull || kind == Kind::kTriangle) return axes.World(polytope->Furthest(local));
  const Vec3 corner_m = WithSigns(half_m, local);
  if (kind != Kind::kCylinder) return axes.World(corner_m);
  return axes.World(Normalized(Horizontal(local)) * half_m.x + kUp * corner_m.z);
}

void Solid::FindFace(Vec3 direction, Face& face, double inset_m) const {
  if (kind == Kind::kRound) {
    face.Add(axes.origin_m + axes.z * half_m.z);
    if (!ball()) face.Add(axes.origin_m - axes.z * half_m.z);
    return;
  }
  const Vec3 local = axes.Unturn(direction);
  if (kind == Kind::kBox) return FindBoxFace(*this, local, inset_m, face);
  if (kind == Kind::kCylinder) return FindCylinderFace(*this, local, face);
  const Polytope::Side* best = nullptr;
  double most = -2;
  for (const Polytope::Side& side : polytope->sides) {
    const double facing = Dot(side.normal, local);
    best = facing > most ? &side : best;
    most = std::max(most, facing);
  }
  if (best == nullptr) return face.Add(Furthest(direction));
  face.normal = axes.Turn(best->normal);
  const size_t count = best->corners_m.size();
  const size_t kept = std::min(count, Face::kMostCorners);
  for (size_t i = 0; i < kept; ++i) {
    face.Add(axes.World(best->corners_m[kept == count ? i : i * count / kept]));
  }
}

}  // namespace afield

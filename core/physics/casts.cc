#include "core/physics/casts.h"

#include <algorithm>
#include <tuple>

#include "core/physics/gap.h"
#include "core/physics/physics.h"

namespace afield {
namespace {

constexpr double kCastToleranceM = 1e-7;
// A ray that starts this far inside a body has met it, whichever way it points.
constexpr double kInsideM = 0.001;
// Only a cast that all but misses a curved surface takes more than a few.
constexpr int kMostCastSteps = 48;

bool IsCastable(const Cast& cast) {
  constexpr double kLimitM = 1e9;
  return Length(cast.from_m) < kLimitM && Length(cast.to_m) < kLimitM && cast.radius_m >= 0 &&
         cast.radius_m < kLimitM && cast.half_length_m >= 0 && cast.half_length_m < kLimitM;
}

// A cast's shape and line. A ray is a capsule of no size.
struct Probe {
  explicit Probe(const Cast& cast)
      : from_m(cast.from_m),
        direction(Normalized(cast.to_m - cast.from_m)),
        length_m(Distance(cast.from_m, cast.to_m)),
        is_ray(cast.radius_m == 0),
        half_size_m{cast.radius_m, cast.radius_m, is_ray ? 0 : cast.radius_m + cast.half_length_m},
        shape(cast.radius_m, is_ray ? 0 : 2 * cast.half_length_m) {}

  Vec3 At(double distance_m) const { return from_m + direction * distance_m; }

  Vec3 from_m;
  Vec3 direction;
  double length_m;
  bool is_ray;
  Vec3 half_size_m;
  btCapsuleShapeZ shape;
};

// Newton's method on the gap, which never overshoots a convex target. A probe that starts deeper
// than `inside_m` hits at once; one that starts less deep hits only by moving in.
std::optional<CastHit> CastAtConvex(const Probe& probe, const Solid& target, double within_m,
                                    double inside_m) {
  double travelled_m = 0;
  for (int step = 0; step < kMostCastSteps; ++step) {
    const btTransform world_from_probe(btMatrix3x3(1, 0, 0, 0, 1, 0, 0, 0, 1),
                                       ToBullet(probe.At(travelled_m)));
    const Gap gap = ExactGap(Solid(probe.shape, world_from_probe), target);
    if (step == 0 && gap.distance_m <= -inside_m) {
      const bool faces_cast = Dot(gap.normal, probe.direction) <= 0;
      return CastHit{.point_m = probe.is_ray ? probe.from_m : gap.point_m,
                     .normal = faces_cast ? gap.normal : -probe.direction};
    }
    const double closing = -Dot(gap.normal, probe.direction);
    if (closing <= 1e-6) return std::nullopt;
    travelled_m += std::max(gap.distance_m, 0.0) / closing;
    if (travelled_m > within_m) return std::nullopt;
    if (gap.distance_m <= kCastToleranceM) {
      return CastHit{.distance_m = travelled_m, .point_m = gap.point_m, .normal = gap.normal};
    }
  }
  return std::nullopt;
}

class NearestTriangle final : public btTriangleRaycastCallback {
 public:
  using btTriangleRaycastCallback::btTriangleRaycastCallback;

  btScalar reportHit(const btVector3& facing, btScalar fraction, int /*part*/,
                     int /*index*/) override {
    normal = facing;
    return fraction;
  }

  std::optional<btVector3> normal;
};

std::optional<CastHit> CastRayAtMesh(const Probe& probe, btBvhTriangleMeshShape& mesh,
                                     const btTransform& world_from_mesh) {
  // Bullet misses a triangle that either end lies on, so both ends reach a little further.
  const double length_m = probe.length_m + 2 * kCastToleranceM;
  const btVector3 from = world_from_mesh.invXform(ToBullet(probe.At(-kCastToleranceM)));
  const btVector3 to = world_from_mesh.invXform(ToBullet(probe.At(length_m - kCastToleranceM)));
  NearestTriangle nearest(from, to);
  mesh.performRaycast(&nearest, from, to);
  if (!nearest.normal) return std::nullopt;
  const double distance_m =
      std::clamp(nearest.m_hitFraction * length_m - kCastToleranceM, 0.0, probe.length_m);
  return CastHit{.distance_m = distance_m,
                 .point_m = probe.At(distance_m),
                 .normal = FromBullet(world_from_mesh.getBasis() * *nearest.normal)};
}

// Whether the probe stays to one side of the triangle's plane, which is far cheaper than a sweep.
bool StaysClear(const Probe& probe, Vec3 corner_m, Vec3 normal, double within_m) {
  const double start_m = Dot(probe.from_m - corner_m, normal);
  const double end_m = start_m + Dot(probe.direction, normal) * within_m;
  const double radius_m = probe.half_size_m.x;
  const double extent_m = radius_m + (probe.half_size_m.z - radius_m) * std::abs(normal.z);
  return std::min(start_m, end_m) > extent_m || std::max(start_m, end_m) < -extent_m;
}

std::optional<CastHit> SweepAtMesh(const Probe& probe, btBvhTriangleMeshShape& mesh,
                                   const btTransform& world_from_mesh, double within_m) {
  std::optional<CastHit> nearest;
  const Axes axes = Axes::Of(world_from_mesh);
  TriangleVisitor triangles([&](Vec3 a_m, Vec3 b_m, Vec3 c_m) {
    const double limit_m = nearest ? nearest->distance_m : within_m;
    const Vec3 normal = axes.Turn(Normalized(Cross(b_m - a_m, c_m - a_m)));
    if (normal == Vec3{} || StaysClear(probe, axes.World(a_m), normal, limit_m)) return;
    const TrianglePolytope triangle(a_m, b_m, c_m);
    const auto hit = CastAtConvex(probe, Solid(triangle, world_from_mesh), limit_m, BT_LARGE_FLOAT);
    if (hit) nearest = hit;
  });
  const btVector3 half_size_m = ToBullet(probe.half_size_m) * world_from_mesh.getBasis().absolute();
  mesh.performConvexcast(&triangles, world_from_mesh.invXform(ToBullet(probe.from_m)),
                         world_from_mesh.invXform(ToBullet(probe.At(within_m))), -half_size_m,
                         half_size_m);
  return nearest;
}

std::optional<CastHit> CastAtPart(const Probe& probe, const ColliderPart& part,
                                  const btTransform& world_from_body, double within_m) {
  const btTransform world_from_part = world_from_body * part.body_from_part;
  if (!part.triangles) {
    const double inside_m = probe.is_ray ? kInsideM : BT_LARGE_FLOAT;
    return CastAtConvex(probe, Solid(*part.shape, world_from_part), within_m, inside_m);
  }
  auto& mesh = static_cast<MeshShape&>(*part.shape).WithTree();
  return probe.is_ray ? CastRayAtMesh(probe, mesh, world_from_part)
                      : SweepAtMesh(probe, mesh, world_from_part, within_m);
}

std::optional<CastHit> CastAtGround(const Probe& probe, double ground_m) {
  if (probe.direction.z >= 0) return std::nullopt;
  const double height_m = probe.from_m.z - probe.half_size_m.z - ground_m;
  const double distance_m = std::max(height_m, 0.0) / -probe.direction.z;
  if (distance_m > probe.length_m) return std::nullopt;
  const Vec3 centre_m = probe.At(distance_m);
  return CastHit{.part = kGroundChunk,
                 .distance_m = distance_m,
                 .point_m = {centre_m.x, centre_m.y, ground_m},
                 .normal = kUp};
}

double DistanceToSegment(Vec3 point_m, Vec3 from_m, Vec3 to_m) {
  const Vec3 along_m = to_m - from_m;
  const double length_m2 = Dot(along_m, along_m);
  const double fraction = length_m2 > 0 ? Dot(point_m - from_m, along_m) / length_m2 : 0;
  return Distance(point_m, from_m + along_m * std::clamp(fraction, 0.0, 1.0));
}

}  // namespace

bool CanMeet(const CastFilter& filter, EntityId ignore, const Body& body) {
  if (body.clip) return filter.clip;
  if (!body.id) return filter.geometry;
  if (body.id == ignore || body.sensor()) return false;
  return body.def.motion == Motion::kDynamic ? filter.dynamic_bodies : filter.fixed_bodies;
}

std::optional<CastHit> CastThrough(const DynamicsWorld& world, std::optional<double> ground_m,
                                   const Cast& cast) {
  if (!IsCastable(cast)) return std::nullopt;
  const Probe probe(cast);
  if (probe.length_m == 0) return std::nullopt;
  std::optional<CastHit> nearest;
  if (ground_m && cast.filter.geometry) nearest = CastAtGround(probe, *ground_m);

  const auto order = [](const CastHit& hit) {
    return std::tuple(hit.distance_m, static_cast<bool>(hit.entity), hit.entity, hit.part);
  };
  const auto within_m = [&] { return nearest ? nearest->distance_m : probe.length_m; };
  const auto meet = [&](const Body& body) {
    if (body.chunk == kGroundChunk || !CanMeet(cast.filter, cast.ignore, body)) return;
    for (const ColliderPart& part : body.collider->parts()) {
      std::optional<CastHit> hit = CastAtPart(probe, part, body.transform(), within_m());
      if (!hit) continue;
      hit->entity = body.id;
      hit->part = body.chunk;
      if (!nearest || order(*hit) < order(*nearest)) nearest = hit;
    }
  };
  world.ForBodiesAlong(probe.from_m, probe.direction, within_m(), probe.half_size_m, meet);
  return nearest;
}

std::optional<CastHit> CastAtCapsule(const Cast& cast, const HitCapsule& capsule) {
  const Vec3 centre_m = Lerp(capsule.from_m, capsule.to_m, 0.5);
  const Vec3 axis_m = capsule.to_m - capsule.from_m;
  const double reach_m = Length(axis_m) / 2 + capsule.radius_m + cast.radius_m + cast.half_length_m;
  const bool near = DistanceToSegment(centre_m, cast.from_m, cast.to_m) <= reach_m;
  if (!near || !std::isfinite(reach_m) || capsule.radius_m <= 0 || !IsCastable(cast)) {
    return std::nullopt;
  }
  const Probe probe(cast);
  const btCapsuleShapeZ shape(capsule.radius_m, Length(axis_m));
  const Quat turn = axis_m == Vec3{} ? Quat{} : Quat::Between(kUp, axis_m);
  const btTransform world_from_shape = ToBullet(Pose{centre_m, turn});
  return CastAtConvex(probe, Solid(shape, world_from_shape), probe.length_m, 0);
}

}  // namespace afield

// The one way to include Bullet. See prelude.h.
#pragma once

#include "afield/math.h"
#include "core/physics/bullet/prelude.h"

namespace afield {
inline namespace bullet {
#include <BulletCollision/CollisionShapes/btConvexPolyhedron.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <LinearMath/btConvexHullComputer.h>
#include <btBulletCollisionCommon.h>
}  // namespace bullet

inline btVector3 ToBullet(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 FromBullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

// The orientation must be a unit quaternion.
inline btTransform ToBullet(const Pose& pose) {
  const Quat& q = pose.orientation;
  const Vec3 twice{2 * q.x, 2 * q.y, 2 * q.z};
  const Vec3 x = twice * q.x;
  const Vec3 y = twice * q.y;
  const Vec3 w = twice * q.w;
  const double zz = twice.z * q.z;
  return btTransform(btMatrix3x3(1 - y.y - zz, x.y - w.z, x.z + w.y,  //
                                 x.y + w.z, 1 - x.x - zz, y.z - w.x,  //
                                 x.z - w.y, y.z + w.x, 1 - x.x - y.y),
                     ToBullet(pose.position_m));
}

inline Pose FromBullet(const btTransform& transform) {
  const btQuaternion q = transform.getRotation();
  return {FromBullet(transform.getOrigin()), {q.x(), q.y(), q.z(), q.w()}};
}

}  // namespace afield

// The one way to include Bullet. See prelude.h.
#pragma once

#include "afield/math.h"
#include "core/physics/bullet/prelude.h"

namespace afield {
inline namespace bullet {
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletCollision/CollisionShapes/btConvexPolyhedron.h>
#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletDynamicsCommon.h>
}  // namespace bullet

inline btVector3 ToBullet(Vec3 v) { return {v.x, v.y, v.z}; }
inline Vec3 FromBullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

inline btTransform ToBullet(const Pose& pose) {
  const Quat& q = pose.orientation;
  return btTransform(btQuaternion(q.x, q.y, q.z, q.w), ToBullet(pose.position_m));
}

inline Pose FromBullet(const btTransform& transform) {
  const btQuaternion q = transform.getRotation();
  return {FromBullet(transform.getOrigin()), {q.x(), q.y(), q.z(), q.w()}};
}

}  // namespace afield

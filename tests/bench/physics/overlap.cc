#include <algorithm>
#include <deque>

#include "core/physics/collider.h"
#include "tests/bench/physics/pen.h"

namespace afield {

double DeepestOverlap(const Pen& pen, std::span<const BodyState> states) {
  std::deque<Collider> colliders;
  std::deque<btCollisionObject> objects;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btCollisionWorld world(&dispatcher, &broadphase, &configuration);
  const auto add = [&](const Pose& pose, bool fixed) -> btCollisionObject& {
    btCollisionObject& object = objects.emplace_back();
    object.setCollisionShape(colliders.back().root());
    object.setWorldTransform(ToBullet(pose));
    world.addCollisionObject(&object, fixed ? 2 : 1, fixed ? 1 : 3);
    return object;
  };
  for (size_t i = 0; i < states.size(); ++i) {
    colliders.emplace_back(pen.items[i].def.shape);
    add(states[i].world_from_body, pen.items[i].def.motion == Motion::kStatic);
  }
  for (const Pen::Link& link : pen.links) {
    if (!link.to_world) objects[link.item].setIgnoreCollisionCheck(&objects[link.item - 1], true);
  }
  if (!pen.scan.triangles.empty()) {
    colliders.emplace_back(pen.scan.vertices_m, pen.scan.triangles);
    add({}, true);
  }
  world.performDiscreteCollisionDetection();
  double deepest_m = 0;
  for (int i = 0; i < dispatcher.getNumManifolds(); ++i) {
    const btPersistentManifold& manifold = *dispatcher.getManifoldByIndexInternal(i);
    for (int j = 0; j < manifold.getNumContacts(); ++j) {
      deepest_m = std::max(deepest_m, -manifold.getContactPoint(j).getDistance());
    }
  }
  return deepest_m;
}

}  // namespace afield

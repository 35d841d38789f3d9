#pragma once

#include "core/physics/bullet/api.h"

namespace afield {

// Finds all the contact points of two convex shapes, or of one and a triangle or the ground, at
// once. Bullet's own algorithms find one each step and remember the last few. Those are lost while
// a body slides and when the caches are rebuilt, and a body on one point rocks and sinks.
class FaceContacts final : public btCollisionAlgorithmCreateFunc {
 public:
  void RegisterWith(btCollisionDispatcher& dispatcher);

  btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                 const btCollisionObjectWrapper* first,
                                                 const btCollisionObjectWrapper* second) override;
};

}  // namespace afield

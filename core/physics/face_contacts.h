#pragma once

#include "core/physics/bullet/api.h"

namespace afield {

// Finds all of a convex shape's contacts with the ground at once. Bullet's own algorithm finds one
// each step, so a body would rock whenever the caches were rebuilt.
class GroundContacts final : public btCollisionAlgorithmCreateFunc {
 public:
  void RegisterWith(btCollisionDispatcher& dispatcher);

  btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                 const btCollisionObjectWrapper* first,
                                                 const btCollisionObjectWrapper* second) override;
};

}  // namespace afield

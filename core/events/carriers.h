#pragma once

#include <optional>

#include "afield/table.h"
#include "afield/world.h"
#include "core/physics/physics.h"

namespace afield {

// Moves the bodies that trackers carry: those that follow a role, and the supported and held ones.
//
// A carried body is swept along, and strikes what it meets at the velocity that its tracker
// measured. When it is picked up, when tracking returns and when the tracker jumps, it is set down
// instead, and so has no velocity to pass on.
class Carriers {
 public:
  Carriers(Physics& physics, double jump_m) : physics_(physics), jump_m_(jump_m) {}

  // The body waits where it is while the role is not tracked.
  void Carry(const World& world, EntityId id, const Role& role, const Pose& role_from_body);
  // Carries every supported and held body.
  void CarryLoads(const World& world);
  void Forget(EntityId id) { rides_.Remove(id); }

  void Visit(StateVisitor& state) { state.Field("rides", rides_); }

 private:
  // A body has a row while it is being carried without a break.
  struct Ride {
    EntityId marker{};
    Role role{};
    Time steady_from{};

    void Visit(StateVisitor& state);
  };

  Physics& physics_;
  double jump_m_;
  Table<Ride> rides_;
};

}  // namespace afield

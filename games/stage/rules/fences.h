// The geofences around a stage's objects, and who is in each.
#pragma once

#include <vector>

#include "afield/table.h"
#include "afield/world.h"

namespace afield::stage {

class Fences {
 public:
  void Add(EntityId id, double radius_m) { fences_.Add(id, {radius_m}); }
  void Remove(EntityId id) { fences_.Remove(id); }
  // Zero if it has no fence.
  double RadiusOf(EntityId id) const;

  // Raises `fence_entered` and `fence_left`, ten times a second, so that many fences cost little.
  void Watch(World& world);

  void Visit(StateVisitor& state) { fences_.Visit(state); }

 private:
  struct Fence {
    double radius_m = 0;
    std::vector<int> players{};  // Those inside.

    void Visit(StateVisitor& state);
  };

  Table<Fence> fences_;
};

}  // namespace afield::stage

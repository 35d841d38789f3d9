// Where scanned_room.h may put things: a flood fill of the real floor from under a player's head.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "afield/world.h"

namespace afield::shooter {

// The floor of a scanned room that a person can walk to. What it remembers is a pure function of
// the geometry, so it is not state.
class OpenFloor {
 public:
  // To be called whenever the geometry may have changed.
  void Forget() { spots_.clear(); }

  // Points on the floor, a short step apart, from the nearest to walk to. Empty if the head is not
  // in sight of any.
  std::vector<Vec3> ReachableFrom(const World& world, Vec3 head_m);

 private:
  using Knot = std::pair<int64_t, int64_t>;

  const std::optional<Vec3>& SpotAt(const World& world, Knot knot);
  std::optional<Knot> KnotUnder(const World& world, Vec3 head_m);

  std::map<Knot, std::optional<Vec3>> spots_;
};

}  // namespace afield::shooter

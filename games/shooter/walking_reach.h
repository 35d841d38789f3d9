// How much of a map that is being imported a player could reach on foot, with every door open.
#pragma once

#include <array>
#include <map>
#include <span>

#include "afield/level_making.h"
#include "afield/terrain.h"

namespace afield {

class WalkingReach {
 public:
  // Points of a lattice at which one can stand, by their x, y and storey.
  using Footholds = std::map<std::array<double, 3>, Vec3>;

  explicit WalkingReach(const LevelDraft& level);

  // How many of the places, which are on floors, can be walked to. It is zero for a start that an
  // earlier one leads to, since that can be no better.
  size_t Count(Vec3 start_m, std::span<const Vec3> places_m);

 private:
  Level solids_;
  Terrain terrain_;
  Footholds seen_;
};

}  // namespace afield

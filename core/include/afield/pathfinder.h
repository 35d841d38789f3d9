// Finds a way for a walker across a Terrain: round walls, through doorways and up stairs. It is A*
// over a lattice of places to stand, which is laid out only where searches go.
//
// What it remembers is a pure function of the terrain, and a search is limited by the places that
// it visits, whether they were remembered or not. So a restored run finds the same paths.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "afield/a_star.h"
#include "afield/terrain.h"

namespace afield {

class Pathfinder {
 public:
  // The terrain must outlive it. One search visits at most `budget` places on each lattice.
  Pathfinder(const Terrain& terrain, const Walker& walker, int budget)
      : terrain_(terrain), walker_(walker), budget_(budget) {}

  // Fills in the corners of a way from `feet_m`, last first. Returns whether it reaches the goal;
  // if not, it leads to the nearest place found.
  bool Find(Vec3 feet_m, Vec3 goal_m, std::vector<Vec3>& corners_m);

  // To be called when the terrain has changed.
  void Forget();

  const Terrain& terrain() const { return terrain_; }
  const Walker& walker() const { return walker_; }

 private:
  using PlaceId = AStar::Node;
  static constexpr PlaceId kUntried = 0xffff'ffff;
  static constexpr PlaceId kNowhere = 0xffff'fffe;

  struct Place {
    Vec3 feet_m;
    std::array<PlaceId, 8> neighbours{};
  };

  // Returns how far from the goal the way ends, and replaces `corners_m` if that beats `best_m`.
  double Search(Vec3 feet_m, Vec3 goal_m, double spacing_m, double best_m,
                std::vector<Vec3>& corners_m);
  PlaceId PlaceAt(Vec3 feet_m, double spacing_m);
  PlaceId Neighbour(PlaceId from, size_t direction, double spacing_m);
  std::vector<Vec3> CornersTo(PlaceId end);

  const Terrain& terrain_;
  Walker walker_;
  int budget_;
  std::vector<Place> places_;
  std::map<std::tuple<double, double, double, double>, PlaceId> ids_;
  AStar search_;
};

}  // namespace afield

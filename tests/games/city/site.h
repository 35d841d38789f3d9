#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "afield/testing/test_world.h"
#include "games/city/rules/city.h"
#include "tests/games/city/inspector.h"

namespace afield {

// A run of the city game that is given its room as scan patches.
class BuildingSite {
 public:
  explicit BuildingSite(const std::string& settings = "{}", uint64_t seed = 1)
      : world(watch.Definition(), R"({"ground_m": false, "settings": )" + settings + "}",
              {.seed = seed}) {}

  // It arrives in the next tick.
  void Scan(const ScanPatch& patch) {
    patches_[patch.patch] = patch;
    world.Send("scan", patch);
  }
  void Scan(const std::vector<GeometryChunk>& chunks) {
    for (const GeometryChunk& chunk : chunks) Scan({chunk.name, chunk.vertices_m, chunk.triangles});
  }
  // Level, from one corner to the other.
  void ScanSheet(const std::string& name, Vec3 from_m, double to_x, double to_y) {
    Scan({name,
          {from_m, {to_x, from_m.y, from_m.z}, {to_x, to_y, from_m.z}, {from_m.x, to_y, from_m.z}},
          {0, 1, 2, 0, 2, 3}});
  }

  // Steps until the city has done with its scan, and returns the events.
  std::vector<Event> Settle() {
    std::vector<Event> events;
    do {
      for (const Event& event : world.Step()) events.push_back(event);
    } while (watch.IsGrowing());
    return events;
  }

  std::vector<CityTile> tiles() const { return watch.Map().tiles; }
  // How many of these are no longer as they were.
  std::ptrdiff_t CountLost(const std::vector<CityTile>& earlier) const {
    const std::vector<CityTile> now = tiles();
    return std::count_if(earlier.begin(), earlier.end(), [&now](const CityTile& tile) {
      return std::find(now.begin(), now.end(), tile) == now.end();
    });
  }

  inspector::Findings Inspect(double floor_m) const {
    std::vector<inspector::Facet> scan;
    for (const auto& [name, patch] : patches_) {
      for (size_t i = 0; i < patch.triangles.size(); ++i) {
        if (i % 3 == 0) scan.emplace_back();
        const Vec3 corner_m = patch.vertices_m[patch.triangles[i]];
        scan.back()[i % 3] = {corner_m.x, corner_m.y, corner_m.z};
      }
    }
    const CityMap map = watch.Map();
    std::vector<inspector::Piece> pieces;
    for (const CityTile& tile : map.tiles) {
      const auto& [at_m, turn] = tile.world_from_tile;
      const Vec3 heading = turn * (tile.surface == RoomSurface::kWall ? kUp : kForward);
      pieces.push_back({tile.building.empty(), std::string(NameOf(tile.surface)),
                        inspector::Xyz{at_m.x, at_m.y, at_m.z},
                        Degrees(Atan2(heading.y, heading.x)), tile.height_m});
    }
    return inspector::Inspect(scan, floor_m, map.tile_m, pieces);
  }

  CityWatch watch;
  TestWorld world;

 private:
  std::map<std::string, ScanPatch> patches_;
};

}  // namespace afield

// Where something flat can be put in a scanned room. Room's questions about tiles end here.
#pragma once

#include <optional>
#include <vector>

#include "afield/room.h"
#include "core/scan/prism.h"

namespace afield::scan {

// Judges places for tiles in a room that has a floor. Room documents the results.
class TileFinder {
 public:
  // A tile that faces up is on the floor if it is within this of the floor's height.
  static constexpr double kFloorBandM = 0.08;
  // The space in front of a wall tile is judged up to this far out.
  static constexpr double kInFrontM = 0.25;

  TileFinder(const TriangleIndex& index, double floor_m, std::optional<double> ceiling_m);

  std::optional<TilePlace> Fit(const TileQuery& tile) const;
  std::vector<TilePlace> PlacesIn(const RoomGrid& grid, GridCell cell) const;
  // Quicker than PlacesIn, since it looks no higher than the least headroom.
  bool HasFloor(const RoomGrid& grid, GridCell cell) const;

 private:
  // Appends those whose bases lie from one depth of the prism up to, and not at, another.
  void AddPlaces(const Prism& prism, double from_m, double to_m,
                 std::vector<TilePlace>& places) const;
  void AddWallPlaces(const RoomGrid& grid, GridCell cell, std::vector<TilePlace>& places) const;
  std::optional<RoomSurface> SurfaceAt(Vec3 base_m, Vec3 normal) const;
  bool IsInRoom(const TilePlace& place) const;
  bool IsRoofed(Vec3 point_m) const;
  bool IsEnclosed(Vec3 point_m, Vec3 across) const;

  const TriangleIndex& index_;
  double floor_m_;
  double overhead_m_;  // Below this height things are furniture, and above it ceiling.
};

}  // namespace afield::scan

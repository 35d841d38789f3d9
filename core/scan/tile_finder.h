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
  // Those of the index that hold anything at about the grid's height, in no order.
  std::vector<Extent> FloorColumns(const RoomGrid& grid) const {
    return index_.ColumnsBetween(grid.origin_m.z - kFloorBandM, grid.origin_m.z + kFloorBandM);
  }
  // Quicker than PlacesIn, since it looks no higher than the least headroom.
  bool HasFloor(const RoomGrid& grid, GridCell cell) const;

  // Of all that it has been asked, in the units of afield/room_work.h. It does not depend on the
  // order in which the index holds its triangles.
  int64_t work() const { return work_; }

 private:
  Prism PrismAt(const Pose& square, double size_m, double from_m, double to_m) const;
  std::optional<double> RestIn(const Prism& prism, const Clearing& clearing) const;
  std::optional<double> FirstAlong(Vec3 from_m, Vec3 direction, double length_m) const;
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
  mutable int64_t work_ = 0;
};

}  // namespace afield::scan

// What a scan means: its floor, walls, ceiling and furniture, and where a tile fits on them.
// docs/rooms.md has the rules. A game gets its room from World::room().
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "afield/level.h"
#include "afield/math.h"

namespace afield {

class StateVisitor;

enum class RoomSurface : uint8_t { kFloor, kFurniture, kWall, kCeiling };

// "floor", "furniture", "wall" or "ceiling".
std::string_view NameOf(RoomSurface surface);

// A box on a square base.
struct TileQuery {
  // Roughly the middle of the base. The tile's z points out of the surface: up on a floor or on
  // furniture, level on a wall, and down on a ceiling.
  Pose world_from_tile{};
  double size_m = 0.25;
  double height_m = 0;
  // How far the base may move along its z to meet a surface.
  double snap_m = 0.1;
};

// Where a tile fits. Under all of its base the scan is within Room::kToleranceM, and above that no
// triangle enters it.
struct TilePlace {
  RoomSurface surface = RoomSurface::kFloor;
  Pose world_from_tile{};
  // The tallest tile that fits here: at least Room::kLeastHeadroomM, and at most
  // Room::kMostHeadroomM or, on a wall, Room::kReachM.
  double headroom_m = 0;
};

// One square of a grid, with everything above and below it.
struct GridCell {
  int x = 0;
  int y = 0;

  void Visit(StateVisitor& state);
  friend constexpr auto operator<=>(GridCell, GridCell) = default;
};

// A room's grid shifts as the scan grows, so keep the one that you built on in your state.
struct RoomGrid {
  Vec3 origin_m{};  // The low corner of cell (0, 0), on the floor.
  double yaw_rad = 0;
  double tile_m = 0.25;

  // At the height of the origin.
  Vec3 CentreOf(GridCell cell) const;
  GridCell CellAt(Vec3 point_m) const;

  void Visit(StateVisitor& state);
  friend constexpr bool operator==(const RoomGrid&, const RoomGrid&) = default;
};

// Every answer depends only on the triangles that the room holds now: not on their order, their
// winding, or what it held before. So a room is not state, and needs no place in Visit.
class Room {
 public:
  static constexpr double kToleranceM = 0.025;
  static constexpr double kLeastHeadroomM = 0.1;
  static constexpr double kMostHeadroomM = 10;
  // No triangle that is further to the side of a tile than this has a say in whether it fits.
  static constexpr double kReachM = 1;
  // Nothing is found for a tile, or on a grid, of another size.
  static constexpr double kSmallestTileM = 0.02;
  static constexpr double kLargestTileM = 4;

  Room();
  Room(Room&& other) noexcept;
  Room& operator=(Room&& other) noexcept;
  ~Room();

  // Copies the triangles, in place of those that had this number, in time that follows theirs.
  void Replace(int number, const GeometryChunk& chunk);

  // Heights, missing until enough of the surface has been scanned. Without a floor nothing fits.
  std::optional<double> floor_m() const;
  std::optional<double> ceiling_m() const;
  // The direction that most walls run along or across, from -45 to 45 degrees.
  double wall_yaw_rad() const;

  // Missing if the tile would float, cut the scan, or be inside furniture or outside the room.
  std::optional<TilePlace> Fit(const TileQuery& tile) const;

  // Aligned with the walls, and shifted so that most tiles fit on the floor. Reads the whole floor.
  std::optional<RoomGrid> Grid(double tile_m) const;
  // In order, the cells in or beside which anything was scanned.
  std::vector<GridCell> Cells(const RoomGrid& grid) const;
  // In order, the cells whose places may be different after a change to the triangles in that box.
  // When the floor or ceiling moves, what counts as either may differ in any cell. Of a box of over
  // a million cells, only those that Cells lists are given.
  std::vector<GridCell> CellsNear(const RoomGrid& grid, Vec3 low_m, Vec3 high_m) const;
  // Every place for one of the grid's tiles whose base has its middle in the cell: those that face
  // up from the lowest, then those that face down, then those on walls. Wall tiles face along an
  // axis of the grid, have their y up, and lie in rows of `tile_m` from the origin's height.
  // Tiles that face different ways may overlap each other.
  std::vector<TilePlace> PlacesIn(const RoomGrid& grid, GridCell cell) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace afield

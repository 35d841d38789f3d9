#include "core/scan/tile_finder.h"

#include <algorithm>
#include <set>
#include <utility>

namespace afield::scan {
namespace {

constexpr double kTallestFurnitureM = 2.1;
// A ceiling is at least this rough.
constexpr double kUnderCeilingM = 0.15;
// A prism reaches this far behind a base, to hold all that it could rest on.
constexpr double kBehindM = 3 * Room::kToleranceM;
// The cosine of the angle beyond which a tile no longer faces up or down.
constexpr double kLevelCosine = 0.7;
// Work, where cutting one triangle to a prism is 1.
constexpr int64_t kWorkPerPrism = 10;
constexpr int64_t kWorkPerRay = 4;
constexpr int64_t kProbesPerWork = 4;
constexpr int64_t kGlancesPerWork = 4;

double MostHeadroomFor(Vec3 normal) {
  return std::abs(normal.z) > kLevelCosine ? Room::kMostHeadroomM : Room::kReachM;
}

Pose SquareOf(const RoomGrid& grid, GridCell cell) {
  return {grid.CentreOf(cell), Quat::FromYawPitchRoll(grid.yaw_rad)};
}

}  // namespace

TileFinder::TileFinder(const TriangleIndex& index, double floor_m, std::optional<double> ceiling_m)
    : index_(index), floor_m_(floor_m), overhead_m_(floor_m + kTallestFurnitureM) {
  if (ceiling_m) overhead_m_ = std::min(overhead_m_, *ceiling_m - kUnderCeilingM);
}

Prism TileFinder::PrismAt(const Pose& square, double size_m, double from_m, double to_m) const {
  Prism prism(index_, square, size_m, from_m, to_m);
  work_ += kWorkPerPrism + prism.CountTriangles();
  return prism;
}

std::optional<double> TileFinder::RestIn(const Prism& prism, const Clearing& clearing) const {
  work_ += prism.CountTriangles() + prism.CountProbes() / kProbesPerWork;
  return prism.RestIn(clearing, Room::kToleranceM);
}

std::optional<double> TileFinder::FirstAlong(Vec3 from_m, Vec3 direction, double length_m) const {
  work_ += kWorkPerRay;
  return index_.FirstAlong(from_m, direction, length_m);
}

std::optional<RoomSurface> TileFinder::SurfaceAt(Vec3 base_m, Vec3 normal) const {
  if (base_m.z < floor_m_ - kFloorBandM) return std::nullopt;
  if (std::abs(normal.z) <= kLevelCosine) return RoomSurface::kWall;
  if ((base_m.z >= overhead_m_) != (normal.z < 0)) return std::nullopt;
  if (normal.z < 0) return RoomSurface::kCeiling;
  return base_m.z <= floor_m_ + kFloorBandM ? RoomSurface::kFloor : RoomSurface::kFurniture;
}

bool TileFinder::IsRoofed(Vec3 point_m) const {
  return point_m.z < overhead_m_ && FirstAlong(point_m, kUp, overhead_m_ - point_m.z);
}

// Winding cannot be trusted to say which side is in. But from under a table one can go sideways
// until there is nothing overhead, and from within a cupboard one meets its sides first.
bool TileFinder::IsEnclosed(Vec3 point_m, Vec3 across) const {
  constexpr int kSteps = 16;
  if (!IsRoofed(point_m)) return false;
  bool walled = false;
  for (const Vec3 way : {across, -across, Cross(kUp, across), Cross(across, kUp)}) {
    const std::optional<double> side_m = FirstAlong(point_m, way, Room::kReachM);
    walled = walled || side_m;
    // A rough side leans, so the last of the way to it may be open to the sky.
    const double free_m = side_m ? *side_m - 2 * Room::kToleranceM : Room::kReachM;
    for (int step = kSteps; step > 0; --step) {
      const double gone_m = Room::kReachM * step / kSteps;
      if (gone_m <= free_m && !IsRoofed(point_m + way * gone_m)) return false;
    }
  }
  return walled;
}

bool TileFinder::IsInRoom(const TilePlace& place) const {
  const Quat& turn = place.world_from_tile.orientation;
  const bool on_wall = place.surface == RoomSurface::kWall;
  const double out_m = std::min(on_wall ? kInFrontM : Room::kLeastHeadroomM, place.headroom_m / 2);
  const Vec3 point_m = place.world_from_tile * (kUp * out_m);
  // The back of a wall has nothing under it.
  if ((on_wall || place.surface == RoomSurface::kCeiling) &&
      !FirstAlong(point_m, -kUp, point_m.z - floor_m_ + kFloorBandM)) {
    return false;
  }
  return !IsEnclosed(point_m, Normalized(Horizontal(turn * (on_wall ? kUp : kForward))));
}

void TileFinder::AddPlaces(const Prism& prism, double from_m, double to_m,
                           std::vector<TilePlace>& places) const {
  const Pose& square = prism.world_from_square();
  const Vec3 normal = square.orientation * kUp;
  for (const Clearing& clearing : prism.Clearings(Room::kLeastHeadroomM)) {
    if (clearing.from_m < from_m || clearing.from_m - Room::kToleranceM >= to_m) continue;
    // Wherever it came to rest, it would be under the floor or on top of the ceiling.
    const Vec3 top_m = square.position_m + normal * clearing.from_m;
    if (!SurfaceAt(top_m, normal) && !SurfaceAt(top_m - normal * kBehindM, normal)) continue;
    const std::optional<double> rest_m = RestIn(prism, clearing);
    if (!rest_m || *rest_m < from_m || *rest_m >= to_m) continue;
    const Vec3 base_m = square.position_m + normal * *rest_m;
    const std::optional<RoomSurface> surface = SurfaceAt(base_m, normal);
    if (!surface) continue;
    const TilePlace place{*surface,
                          {base_m, square.orientation},
                          std::min(clearing.to_m - *rest_m, MostHeadroomFor(normal))};
    if (IsInRoom(place)) places.push_back(place);
  }
}

std::optional<TilePlace> TileFinder::Fit(const TileQuery& tile) const {
  // So that a place which was found before is found again with no snap at all.
  constexpr double kRoundingM = 1e-9;
  const Pose square{tile.world_from_tile.position_m, Normalized(tile.world_from_tile.orientation)};
  const double snap_m = std::min(tile.snap_m, Room::kMostHeadroomM) + kRoundingM;
  const Prism prism = PrismAt(square, tile.size_m, -snap_m - kBehindM,
                              snap_m + MostHeadroomFor(square.orientation * kUp));
  std::vector<TilePlace> places;
  AddPlaces(prism, -snap_m, snap_m, places);
  std::erase_if(places, [&tile](const TilePlace& place) {
    return !(place.headroom_m + kRoundingM >= tile.height_m);
  });
  const auto shift_m = [&square](const TilePlace& place) {
    return Distance(place.world_from_tile.position_m, square.position_m);
  };
  const auto nearest = std::min_element(
      places.begin(), places.end(),
      [&](const TilePlace& a, const TilePlace& b) { return shift_m(a) < shift_m(b); });
  return nearest != places.end() ? std::optional(*nearest) : std::nullopt;
}

bool TileFinder::HasFloor(const RoomGrid& grid, GridCell cell) const {
  const Prism prism = PrismAt(SquareOf(grid, cell), grid.tile_m, -kFloorBandM - kBehindM,
                              kFloorBandM + Room::kLeastHeadroomM);
  const std::vector<Clearing> clearings = prism.Clearings(Room::kLeastHeadroomM);
  return std::any_of(clearings.begin(), clearings.end(), [&](const Clearing& clearing) {
    return std::abs(clearing.from_m) <= kFloorBandM && RestIn(prism, clearing);
  });
}

std::vector<TilePlace> TileFinder::PlacesIn(const RoomGrid& grid, GridCell cell) const {
  // From the grid's own height, so that a floor which settles a little changes no place.
  const double low_m = floor_m_ - kFloorBandM - grid.origin_m.z;
  const double high_m = low_m + Room::kMostHeadroomM;
  Prism prism = PrismAt(SquareOf(grid, cell), grid.tile_m, low_m - Room::kMostHeadroomM,
                        high_m + Room::kMostHeadroomM);
  std::vector<TilePlace> places;
  AddPlaces(prism, low_m, high_m, places);
  prism.TurnOver();
  AddPlaces(prism, -high_m, -low_m, places);
  AddWallPlaces(grid, cell, places);
  return places;
}

void TileFinder::AddWallPlaces(const RoomGrid& grid, GridCell cell,
                               std::vector<TilePlace>& places) const {
  const Pose square = SquareOf(grid, cell);
  const Vec3 x = square.orientation * kForward;
  const Vec3 y = square.orientation * kLeft;
  const double half_m = grid.tile_m / 2;
  const double reach_m = half_m + Room::kToleranceM;
  const double side_m = reach_m * (std::abs(x.x) + std::abs(x.y));
  const Extent box{square.position_m - Vec3{side_m, side_m, 0},
                   square.position_m + Vec3{side_m, side_m, Room::kMostHeadroomM}};
  const auto row_at = [&](double height_m) {
    return (std::clamp(height_m, box.low_m.z, box.high_m.z) - box.low_m.z) / grid.tile_m - 0.5;
  };
  // A tile must have surface just behind its middle, so only the rows that may are tried.
  constexpr double kRounding = 1e-6;
  std::set<std::pair<int, int64_t>> axes_and_rows;
  int64_t glances = 0;
  index_.ForEachIn(box, [&](const Facet& facet) {
    ++glances;
    const int64_t first = SaturatingCast(std::ceil(row_at(facet.extent.low_m.z) - kRounding));
    const int64_t last = SaturatingCast(std::floor(row_at(facet.extent.high_m.z) + kRounding));
    if (first > last) return;
    const auto meets = [&](Vec3 axis, double within_m) {
      const auto& [a, b, c] = facet.corners_m;
      const auto [low_m, high_m] = std::minmax({Dot(a, axis), Dot(b, axis), Dot(c, axis)});
      const double middle_m = Dot(square.position_m, axis);
      return low_m <= middle_m + within_m && high_m >= middle_m - within_m;
    };
    for (const int axis : {0, 1}) {
      if (!meets(axis == 0 ? y : x, kRounding) || !meets(axis == 0 ? x : y, reach_m)) continue;
      for (int64_t row = first; row <= last; ++row) axes_and_rows.emplace(axis, row);
    }
  });
  work_ += glances / kGlancesPerWork;

  // Takes a tile's x, y and z to the grid's y, z and x.
  constexpr Quat kFacingX{0.5, 0.5, 0.5, 0.5};
  for (const auto& [axis, row] : axes_and_rows) {
    const Pose middle{square.position_m + kUp * ((static_cast<double>(row) + 0.5) * grid.tile_m),
                      Quat::FromYawPitchRoll(grid.yaw_rad + axis * kPi / 2) * kFacingX};
    Prism prism = PrismAt(middle, grid.tile_m, -half_m - Room::kReachM, half_m + Room::kReachM);
    AddPlaces(prism, -half_m, half_m, places);
    prism.TurnOver();
    AddPlaces(prism, -half_m, half_m, places);
  }
}

}  // namespace afield::scan

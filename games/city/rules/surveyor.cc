#include "surveyor.h"

#include <algorithm>
#include <array>

#include "afield/room_work.h"

namespace afield::city {
namespace {

// Where two surfaces want the same space, the earlier here has it.
constexpr std::array<RoomSurface, 4> kSurfacePrecedence{
    RoomSurface::kFloor, RoomSurface::kFurniture, RoomSurface::kCeiling, RoomSurface::kWall};
// Of finding or making a place's lot, in the room's units.
constexpr int64_t kWorkPerPlace = 60;

}  // namespace

// The foot of a wall is kept for the floor's buildings, even if that floor is scanned later.
bool Surveyor::IsWanted(const TilePlace& place) const {
  const CityRules& rules = land_.rules();
  if (!rules.On(place.surface).used) return false;
  const SurfaceRules& floor = rules.On(RoomSurface::kFloor);
  if (place.surface != RoomSurface::kWall || !floor.used) return true;
  const double above_floor_m = place.world_from_tile.position_m.z - room_.floor_m().value_or(0);
  return above_floor_m > (floor.tallest_tiles + 1) * rules.tile_m;
}

void Surveyor::Read(GridCell cell, int64_t& work) {
  for (const LotId id : land_.LotsOver(cell)) {
    if (land_[id].plot.cell == cell) earlier_.push_back(id);
  }
  for (const TilePlace& place : PlacesIn(room_, land_.grid(), cell, work)) {
    if (!IsWanted(place)) continue;
    work += kWorkPerPlace;
    const Plot plot = land_.PlotOf(place, cell);
    const LotId id = land_.LotAt(plot);
    if (id == kNoLot) {
      fresh_.push_back(plot);
    } else if (confirmed_.insert(id).second && land_[id].plot != plot) {
      moved_.emplace_back(id, plot);
    }
  }
}

std::vector<GridCell> Surveyor::CellsOfStrays(GridCell cell) const {
  std::vector<GridCell> cells;
  for (const LotId id : land_.LotsOver(cell)) {
    const Plot& plot = land_[id].plot;
    if (plot.cell != cell || plot.surface != RoomSurface::kWall || confirmed_.contains(id))
      continue;
    for (const double out_m : {-Land::kStepM, Land::kStepM}) {
      cells.push_back(land_.grid().CellAt(land_.PoseOf(plot) * (kUp * out_m)));
    }
  }
  SortAndKeepOneOfEach(cells);
  return cells;
}

std::vector<LotId> Surveyor::Finish() && {
  std::sort(earlier_.begin(), earlier_.end());
  for (const LotId id : earlier_) {
    if (!confirmed_.contains(id)) Remove(id);
  }
  for (const auto& [id, plot] : moved_) Move(id, plot);
  for (const RoomSurface surface : kSurfacePrecedence) {
    for (const Plot& plot : fresh_) {
      if (plot.surface == surface) Add(plot);
    }
  }
  std::erase_if(disturbed_, [this](LotId id) { return land_.Is(id, LandUse::kNone); });
  SortAndKeepOneOfEach(disturbed_);
  return std::move(disturbed_);
}

void Surveyor::Move(LotId id, const Plot& plot) {
  const std::array<LotId, kLotSides> before = land_.Neighbours(id);
  if (!land_.Reseat(id, plot)) return Disturb(before);
  if (land_.Neighbours(id) != before) {
    Disturb(before);
    Disturb(land_.Neighbours(id));
    disturbed_.push_back(id);
  }
  if (land_.Is(id, LandUse::kBuilding) &&
      !land_.Holds(id, land_.rules().buildings[land_[id].kind])) {
    land_.Use(id, LandUse::kVacant);
    disturbed_.push_back(id);
  }
}

void Surveyor::Add(const Plot& plot) {
  // A wall reaches into the next cell, and must not keep that for having been surveyed first.
  if (plot.surface != RoomSurface::kWall) {
    const LotBox wanted = land_.BoxOf(plot, plot.headroom_m);
    const std::span<const LotId> over = land_.LotsOver(plot.cell);
    std::vector<LotId> rivals(over.begin(), over.end());
    std::sort(rivals.begin(), rivals.end());
    for (const LotId id : rivals) {
      if (land_[id].plot.surface == RoomSurface::kWall && land_.Is(id, LandUse::kVacant) &&
          std::binary_search(undeveloped_.begin(), undeveloped_.end(), id) &&
          wanted.Overlaps(land_.BoxOf(land_[id].plot, land_[id].claim_m))) {
        Remove(id);
      }
    }
  }
  const LotId id = land_.Add(plot);
  if (id == kNoLot) return;
  disturbed_.push_back(id);
  Disturb(land_.Neighbours(id));
}

void Surveyor::Remove(LotId id) {
  Disturb(land_.Neighbours(id));
  land_.Remove(id);
}

void Surveyor::Disturb(const std::array<LotId, kLotSides>& lots) {
  for (const LotId id : lots) {
    if (id != kNoLot) disturbed_.push_back(id);
  }
}

}  // namespace afield::city

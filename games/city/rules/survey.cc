#include "survey.h"

#include <algorithm>
#include <unordered_set>

namespace afield::city {
namespace {

// Where two surfaces want the same space, the earlier here has it.
constexpr std::array<RoomSurface, 4> kSurfacePrecedence{
    RoomSurface::kFloor, RoomSurface::kFurniture, RoomSurface::kCeiling, RoomSurface::kWall};

class Surveyor {
 public:
  Surveyor(const Room& room, Land& land) : room_(room), land_(land) {}

  std::vector<LotId> Survey(std::span<const GridCell> cells) && {
    for (const GridCell cell : cells) Read(cell);
    std::sort(earlier_.begin(), earlier_.end());
    for (const LotId id : earlier_) {
      if (confirmed_.contains(id)) continue;
      Disturb(land_.Neighbours(id));
      land_.Remove(id);
    }
    for (const auto& [id, plot] : moved_) Move(id, plot);
    for (const RoomSurface surface : kSurfacePrecedence) {
      for (const Plot& plot : fresh_) {
        if (plot.surface == surface) Add(plot);
      }
    }
    std::erase_if(disturbed_, [this](LotId id) { return land_.Is(id, LandUse::kNone); });
    std::sort(disturbed_.begin(), disturbed_.end());
    disturbed_.erase(std::unique(disturbed_.begin(), disturbed_.end()), disturbed_.end());
    return std::move(disturbed_);
  }

 private:
  // The foot of a wall is kept for the floor's buildings, even if that floor is scanned later.
  bool IsWanted(const TilePlace& place) const {
    const CityRules& rules = land_.rules();
    if (!rules.On(place.surface).used) return false;
    const SurfaceRules& floor = rules.On(RoomSurface::kFloor);
    if (place.surface != RoomSurface::kWall || !floor.used) return true;
    const double above_floor_m = place.world_from_tile.position_m.z - room_.floor_m().value_or(0);
    return above_floor_m > (floor.tallest_tiles + 1) * rules.tile_m;
  }

  void Read(GridCell cell) {
    for (const LotId id : land_.LotsOver(cell)) {
      if (land_[id].plot.cell == cell) earlier_.push_back(id);
    }
    for (const TilePlace& place : room_.PlacesIn(land_.grid(), cell)) {
      if (!IsWanted(place)) continue;
      const Plot plot = land_.PlotOf(place, cell);
      const LotId id = land_.LotAt(plot);
      if (id == kNoLot) {
        fresh_.push_back(plot);
      } else if (confirmed_.insert(id).second && land_[id].plot != plot) {
        moved_.emplace_back(id, plot);
      }
    }
  }

  void Move(LotId id, const Plot& plot) {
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

  void Add(const Plot& plot) {
    const LotId id = land_.Add(plot);
    if (id == kNoLot) return;
    disturbed_.push_back(id);
    Disturb(land_.Neighbours(id));
  }

  void Disturb(const std::array<LotId, kLotSides>& lots) {
    for (const LotId id : lots) {
      if (id != kNoLot) disturbed_.push_back(id);
    }
  }

  const Room& room_;
  Land& land_;
  std::vector<LotId> earlier_;
  std::unordered_set<LotId> confirmed_;
  std::vector<std::pair<LotId, Plot>> moved_;
  std::vector<Plot> fresh_;
  std::vector<LotId> disturbed_;
};

}  // namespace

std::vector<LotId> SurveyCells(const Room& room, std::span<const GridCell> cells, Land& land) {
  return Surveyor(room, land).Survey(cells);
}

}  // namespace afield::city

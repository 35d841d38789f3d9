#include "town.h"

#include <algorithm>
#include <unordered_set>

#include "development.h"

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

// The first patches may show no wall, and so leave the grid askew.
constexpr double kAskewRad = Radians(4);

bool HasMoved(std::optional<double> was_m, std::optional<double> is_m) {
  if (!was_m || !is_m) return was_m.has_value() != is_m.has_value();
  return std::abs(*was_m - *is_m) > Room::kToleranceM;
}

Vec3 WherePlayerStands(const World& world) {
  const TrackedPose head = world.PoseAt({}, world.now());
  return head.has_position ? head.world_from_body.position_m : world.level().anchor.start_m + kUp;
}

}  // namespace

std::vector<LotId> SurveyCells(const Room& room, std::span<const GridCell> cells, Land& land) {
  return Surveyor(room, land).Survey(cells);
}

void Town::Start(World& world) { LayGrid(world); }

void Town::Follow(World& world) {
  if (world.geometry_changes().empty()) return;
  const Room& room = world.room();
  if (WantsNewGrid(room)) return LayGrid(world);
  if (!has_grid_) return;
  if (HasMoved(floor_m_, room.floor_m()) || HasMoved(ceiling_m_, room.ceiling_m())) {
    return SurveyWhole(world);
  }
  std::vector<GridCell> cells;
  for (const GeometryChange& change : world.geometry_changes()) {
    const std::vector<GridCell> near = room.CellsNear(land_.grid(), change.low_m, change.high_m);
    cells.insert(cells.end(), near.begin(), near.end());
  }
  Grow(world, std::move(cells));
}

void Town::NoteWork(const World& world) {
  land_.TakeTally();
  worked_on_ = true;
  changed_in_ = world.tick();
}

bool Town::WantsNewGrid(const Room& room) const {
  if (!room.floor_m() || worked_on_) return false;
  // A grid is the same after a quarter turn.
  const double askew_rad = WrapAngle(4 * (room.wall_yaw_rad() - land_.grid().yaw_rad)) / 4;
  return !has_grid_ || std::abs(askew_rad) > kAskewRad;
}

void Town::LayGrid(World& world) {
  const std::optional<RoomGrid> grid = world.room().Grid(land_.rules().tile_m);
  if (!grid) return;
  has_grid_ = true;
  land_.LayOut(*grid);
  world.Raise(
      Event("grid_laid").With("floor_m", grid->origin_m.z).With("yaw_deg", Degrees(grid->yaw_rad)));
  SurveyWhole(world);
}

void Town::SurveyWhole(World& world) {
  const Room& room = world.room();
  floor_m_ = room.floor_m();
  ceiling_m_ = room.ceiling_m();
  std::vector<GridCell> cells = room.Cells(land_.grid());
  for (LotId id = 0; id < land_.size(); ++id) {
    if (!land_.Is(id, LandUse::kNone)) cells.push_back(land_[id].plot.cell);
  }
  Grow(world, std::move(cells));
}

void Town::Grow(World& world, std::vector<GridCell> cells) {
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  Develop(SurveyCells(world.room(), cells, land_), WherePlayerStands(world), land_, random_);
  changed_in_ = world.tick();
  const LandTally tally = land_.TakeTally();
  if (tally == LandTally{}) return;
  world.Raise(Event("city_changed")
                  .With("roads_added", tally.roads_added)
                  .With("buildings_added", tally.buildings_added)
                  .With("roads_lost", tally.roads_lost)
                  .With("buildings_lost", tally.buildings_lost));
}

void Town::Visit(StateVisitor& state) {
  state.Field("land", land_);
  state.Field("random", random_);
  state.Field("has_grid", has_grid_);
  state.Field("worked_on", worked_on_);
  state.Field("floor_m", floor_m_);
  state.Field("ceiling_m", ceiling_m_);
  state.Field("changed_in", changed_in_);
}

}  // namespace afield::city

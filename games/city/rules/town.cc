#include "town.h"

#include <algorithm>
#include <utility>

#include "development.h"
#include "surveyor.h"

namespace afield::city {
namespace {

// The first patches may show no wall, and so leave the grid askew.
constexpr double kAskewRad = Radians(4);
// The grid is fitted to the floor within this distance of the player.
constexpr double kGridReachM = 5;
// Of planning streets and raising buildings, in the room's units.
constexpr int64_t kWorkPerLotBuilt = 4;

bool HasMoved(std::optional<double> was_m, std::optional<double> is_m) {
  if (!was_m || !is_m) return was_m.has_value() != is_m.has_value();
  return std::abs(*was_m - *is_m) > Room::kToleranceM;
}

Vec3 WherePlayerStands(const World& world) {
  const TrackedPose head = world.PoseAt({}, world.now());
  return head.has_position ? head.world_from_body.position_m : world.level().anchor.start_m + kUp;
}

}  // namespace

// No sample has been taken yet, so every run of a level builds round the same place.
void Town::Start(const World& world) {
  player_m_ = WherePlayerStands(world);
  ConsiderNewGrid(world.room());
}

void Town::Follow(World& world) {
  surveyed_.clear();
  work_ = 0;
  if (!world.geometry_changes().empty()) TakeOnPatches(world);
  if (!busy()) return;
  if (search_) return SearchForGrid(world);
  const int64_t building_work = std::ssize(undeveloped_) * kWorkPerLotBuilt;
  if (building_work >= kWorkPerTick || (building_work > 0 && !queue_.in_round())) {
    work_ += building_work;
    Build();
  } else {
    Survey(world.room());
  }
  changed_in_ = world.tick();
  untold_ += land_.TakeTally();
  if (!queue_.in_round() && undeveloped_.empty()) TellOfChanges(world);
}

void Town::NoteWork(const World& world) {
  land_.TakeTally();
  worked_on_ = true;
  search_.reset();
  changed_in_ = world.tick();
}

void Town::TakeOnPatches(const World& world) {
  const Room& room = world.room();
  player_m_ = WherePlayerStands(world);
  ConsiderNewGrid(room);
  if (!has_grid_) return;
  if (HasMoved(floor_m_, room.floor_m()) || HasMoved(ceiling_m_, room.ceiling_m())) {
    return TakeOnWholeRoom(world);
  }
  for (const GeometryChange& change : world.geometry_changes()) {
    queue_.Add(room.CellsNear(land_.grid(), change.low_m, change.high_m), world.tick());
  }
}

void Town::TakeOnWholeRoom(const World& world) {
  const Room& room = world.room();
  floor_m_ = room.floor_m();
  ceiling_m_ = room.ceiling_m();
  std::vector<GridCell> cells = room.Cells(land_.grid());
  for (LotId id = 0; id < land_.size(); ++id) {
    if (!land_.Is(id, LandUse::kNone)) cells.push_back(land_[id].plot.cell);
  }
  queue_.Add(cells, world.tick());
}

void Town::ConsiderNewGrid(const Room& room) {
  if (search_ || !room.floor_m() || worked_on_) return;
  // A grid is the same after a quarter turn.
  const double askew_rad = WrapAngle(4 * (room.wall_yaw_rad() - land_.grid().yaw_rad)) / 4;
  if (has_grid_ && std::abs(askew_rad) <= kAskewRad) return;
  search_.emplace(room, land_.rules().tile_m, player_m_, kGridReachM);
}

void Town::SearchForGrid(World& world) {
  if (!search_) return;
  const Room& room = world.room();
  while (search_->Step(room, work_)) {
    if (work_ >= kWorkPerTick) return;
  }
  const std::optional<RoomGrid> grid = search_->best();
  search_.reset();
  if (!grid) return;
  has_grid_ = true;
  land_.LayOut(*grid);
  untold_ += land_.TakeTally();
  changed_in_ = world.tick();
  queue_ = {};
  undeveloped_.clear();
  world.Raise(
      Event("grid_laid").With("floor_m", grid->origin_m.z).With("yaw_deg", Degrees(grid->yaw_rad)));
  TakeOnWholeRoom(world);
  // Patches may have come during the search.
  ConsiderNewGrid(room);
  if (!busy()) TellOfChanges(world);
}

void Town::Survey(const Room& room) {
  if (!queue_.in_round()) queue_.BeginRound(land_.grid().CellAt(player_m_));
  Surveyor surveyor(room, undeveloped_, land_);
  const auto read = [&](GridCell cell) {
    surveyor.Read(cell, work_);
    surveyed_.push_back(cell);
  };
  while (work_ < kWorkPerTick) {
    const std::optional<GridCell> cell = queue_.TakeNext();
    if (!cell) break;
    read(*cell);
    for (const GridCell other : surveyor.CellsOfStrays(*cell)) {
      if (queue_.Take(other)) read(other);
    }
  }
  std::vector<LotId> disturbed = std::move(surveyor).Finish();
  Mend(disturbed, land_);
  undeveloped_.insert(undeveloped_.end(), disturbed.begin(), disturbed.end());
  SortAndKeepOneOfEach(undeveloped_);
}

void Town::Build() {
  std::erase_if(undeveloped_, [this](LotId id) { return land_.Is(id, LandUse::kNone); });
  Develop(std::exchange(undeveloped_, {}), player_m_, land_, random_);
}

void Town::TellOfChanges(World& world) {
  const LandTally tally = std::exchange(untold_, {});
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
  state.Field("player_m", player_m_);
  state.Field("search", search_);
  state.Field("queue", queue_);
  state.Field("undeveloped", undeveloped_);
  state.Field("untold", untold_);
  if (!state.restoring()) return;
  surveyed_.clear();
  const std::optional<RoomGrid> found = search_ ? search_->best() : std::nullopt;
  if ((found && found->tile_m != land_.rules().tile_m) ||
      !std::is_sorted(undeveloped_.begin(), undeveloped_.end()) ||
      (!undeveloped_.empty() && undeveloped_.back() >= land_.size())) {
    state.Refuse();
  }
}

}  // namespace afield::city

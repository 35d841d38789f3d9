#include "land.h"

#include <algorithm>
#include <utility>

namespace afield::city {
namespace {

// Boxes are this much smaller all round, so that those which only touch do not overlap.
constexpr double kSeamM = 1e-6;
// Left between a claim and the one that cuts it short.
constexpr double kClaimGapM = 0.001;
constexpr double kFarthestTiles = 1e8;
constexpr std::array<LotId, kLotSides> kUnlinked{kNoLot, kNoLot, kNoLot, kNoLot};

// Each turns x, y and z to an aspect's u, v and facing.
constexpr double kHalfRoot2 = 0.7071067811865476;
constexpr std::array<Quat, 6> kAspectTurns{{{0, 0, 0, 1},
                                            {1, 0, 0, 0},
                                            {0.5, 0.5, 0.5, 0.5},
                                            {0.5, -0.5, -0.5, 0.5},
                                            {0, kHalfRoot2, kHalfRoot2, 0},
                                            {kHalfRoot2, 0, 0, kHalfRoot2}}};

const Quat& TurnOf(Aspect aspect) { return kAspectTurns[static_cast<size_t>(aspect)]; }

int TileIndex(double distance_m, double tile_m) {
  return static_cast<int>(
      SaturatingCast(std::clamp(std::floor(distance_m / tile_m), -kFarthestTiles, kFarthestTiles)));
}

uint64_t KeyOf(GridCell cell) {
  return uint64_t{static_cast<uint32_t>(cell.x)} << 32 | static_cast<uint32_t>(cell.y);
}

bool OnOneLevel(const Plot& a, const Plot& b) {
  const bool floors = a.surface == RoomSurface::kFloor && b.surface == RoomSurface::kFloor;
  return a.aspect == b.aspect && (floors || std::abs(a.level_m - b.level_m) < Land::kStepM);
}

// Then their claims cannot overlap, which spares a wall's lots from comparing all their boxes.
bool AreSideBySide(const Plot& a, const Plot& b) {
  return a.aspect == b.aspect && (a.u != b.u || a.v != b.v);
}

Plot Beside(Plot plot, size_t side) {
  (side % 2 == 0 ? plot.u : plot.v) += side < 2 ? 1 : -1;
  return plot;
}

}  // namespace

void Plot::Visit(StateVisitor& state) {
  state.Field("cell", cell);
  state.Field("surface", surface);
  state.Field("aspect", aspect);
  state.Field("u", u);
  state.Field("v", v);
  state.Field("level_m", level_m);
  state.Field("headroom_m", headroom_m);
}

void Lot::Visit(StateVisitor& state) {
  state.Field("plot", plot);
  state.Field("claim_m", claim_m);
  state.Field("use", use);
  state.Field("kind", kind);
  state.Field("residents", residents);
}

LandTally& LandTally::operator+=(const LandTally& other) {
  roads_added += other.roads_added;
  buildings_added += other.buildings_added;
  roads_lost += other.roads_lost;
  buildings_lost += other.buildings_lost;
  return *this;
}

void LandTally::Visit(StateVisitor& state) {
  constexpr int kMost = 1 << 30;
  state.Field("roads_added", roads_added, 0, kMost);
  state.Field("buildings_added", buildings_added, 0, kMost);
  state.Field("roads_lost", roads_lost, 0, kMost);
  state.Field("buildings_lost", buildings_lost, 0, kMost);
}

bool LotBox::Overlaps(const LotBox& other) const {
  return low_m.x < other.high_m.x && other.low_m.x < high_m.x && low_m.y < other.high_m.y &&
         other.low_m.y < high_m.y && low_m.z < other.high_m.z && other.low_m.z < high_m.z;
}

void Land::LayOut(const RoomGrid& grid) {
  for (LotId id = 0; id < size(); ++id) Use(id, LandUse::kNone);
  grid_ = grid;
  lots_.clear();
  written_.clear();
  Rebuild();
}

std::optional<size_t> Land::SideOf(LotId id, LotId other) const {
  if (id >= size() || other == kNoLot) return std::nullopt;
  for (size_t side = 0; side < kLotSides; ++side) {
    if (links_[id][side] == other) return side;
  }
  return std::nullopt;
}

unsigned Land::RoadsBeside(LotId id) const {
  unsigned sides = 0;
  for (size_t side = 0; side < kLotSides; ++side) {
    if (IsRoad(links_[id][side])) sides |= 1U << side;
  }
  return sides;
}

bool Land::Holds(LotId id, const BuildingKind& kind) const {
  return kind.height_tiles * rules_.tile_m <= lots_[id].claim_m;
}

double Land::HeightOf(LotId id) const {
  if (Is(id, LandUse::kBuilding)) {
    return rules_.buildings[lots_[id].kind].height_tiles * rules_.tile_m;
  }
  return IsRoad(id) ? kRoadHeightTiles * rules_.tile_m : 0;
}

Plot Land::PlotAt(Vec3 world_m, Aspect aspect) const {
  const Vec3 local_m = Inverse(TurnOf(aspect)) * InGrid(world_m);
  return {.aspect = aspect,
          .u = TileIndex(local_m.x, rules_.tile_m),
          .v = TileIndex(local_m.y, rules_.tile_m),
          .level_m = local_m.z};
}

Plot Land::PlotOf(const TilePlace& place, GridCell cell) const {
  const Vec3 facing =
      Inverse(world_from_grid_.orientation) * (place.world_from_tile.orientation * kUp);
  size_t aspect = 0;
  while (aspect + 1 < kAspectTurns.size() && Dot(kAspectTurns[aspect] * kUp, facing) < 0.7) {
    ++aspect;
  }
  Plot plot = PlotAt(place.world_from_tile.position_m, static_cast<Aspect>(aspect));
  plot.cell = cell;
  plot.surface = place.surface;
  const double tallest_m = rules_.On(place.surface).tallest_tiles * rules_.tile_m;
  plot.headroom_m = std::min(place.headroom_m, std::max(tallest_m, Room::kLeastHeadroomM));
  return plot;
}

Pose Land::PoseOf(const Plot& plot) const {
  const Quat& turn = TurnOf(plot.aspect);
  const Vec3 middle_m{(plot.u + 0.5) * rules_.tile_m, (plot.v + 0.5) * rules_.tile_m, plot.level_m};
  return world_from_grid_ * Pose{turn * middle_m, turn};
}

LotBox Land::BoxOf(const Plot& plot, double height_m) const {
  const double side_m = rules_.tile_m - 2 * kSeamM;
  const Vec3 corner_m{plot.u * rules_.tile_m + kSeamM, plot.v * rules_.tile_m + kSeamM,
                      plot.level_m + kSeamM};
  const Vec3 a = TurnOf(plot.aspect) * corner_m;
  const Vec3 b = TurnOf(plot.aspect) * (corner_m + Vec3{side_m, side_m, height_m - 2 * kSeamM});
  return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
          {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
}

std::span<const LotId> Land::LotsOver(GridCell cell) const {
  const auto found = over_cell_.find(KeyOf(cell));
  return found == over_cell_.end() ? std::span<const LotId>() : found->second;
}

template <typename Take>
void Land::ForEachCell(const LotBox& box, const Take& take) const {
  const int last_x = TileIndex(box.high_m.x, rules_.tile_m);
  const int last_y = TileIndex(box.high_m.y, rules_.tile_m);
  for (int x = TileIndex(box.low_m.x, rules_.tile_m); x <= last_x; ++x) {
    for (int y = TileIndex(box.low_m.y, rules_.tile_m); y <= last_y; ++y) take(GridCell{x, y});
  }
}

std::vector<LotId> Land::RivalsOf(LotId id) const {
  const Plot& plot = lots_[id].plot;
  const LotBox own = BoxOf(plot, lots_[id].claim_m);
  std::vector<LotId> rivals;
  ForEachCell(own, [&](GridCell cell) {
    for (const LotId other : LotsOver(cell)) {
      const Lot& lot = lots_[other];
      if (other == id || AreSideBySide(plot, lot.plot)) continue;
      if (own.Overlaps(BoxOf(lot.plot, lot.claim_m))) rivals.push_back(other);
    }
  });
  SortAndKeepOneOfEach(rivals);
  return rivals;
}

// Claims are at least two steps deep, so only one lot can be within a step.
LotId Land::LotAt(const Plot& plot) const {
  std::pair<bool, LotId> best{true, kNoLot};
  ForEachCell(BoxOf(plot, Room::kLeastHeadroomM), [&](GridCell cell) {
    for (const LotId id : LotsOver(cell)) {
      const Plot& other = lots_[id].plot;
      if (other.u == plot.u && other.v == plot.v && OnOneLevel(plot, other)) {
        best = std::min(best, {other.surface != plot.surface, id});
      }
    }
  });
  return best.second;
}

std::optional<double> Land::ClaimFor(const Plot& plot) const {
  if (LotAt(plot) != kNoLot) return std::nullopt;
  const Vec3 facing = TurnOf(plot.aspect) * kUp;
  const LotBox wanted = BoxOf(plot, plot.headroom_m);
  double claim_m = plot.headroom_m;
  ForEachCell(wanted, [&](GridCell cell) {
    for (const LotId id : LotsOver(cell)) {
      if (AreSideBySide(plot, lots_[id].plot)) continue;
      const LotBox other = BoxOf(lots_[id].plot, lots_[id].claim_m);
      if (!wanted.Overlaps(other)) continue;
      const double nearest_m = std::min(Dot(other.low_m, facing), Dot(other.high_m, facing));
      claim_m = std::min(claim_m, nearest_m - plot.level_m - kClaimGapM);
    }
  });
  if (claim_m < std::max(Room::kLeastHeadroomM, kTrafficHeightTiles * rules_.tile_m)) {
    return std::nullopt;
  }
  return claim_m;
}

LotId Land::Add(const Plot& plot) {
  const std::optional<double> claim_m = ClaimFor(plot);
  if (!claim_m || (unused_.empty() && lots_.size() >= kMostLots)) return kNoLot;
  LotId id = size();
  if (unused_.empty()) {
    lots_.emplace_back();
    links_.push_back(kUnlinked);
  } else {
    id = *unused_.begin();
    unused_.erase(unused_.begin());
  }
  lots_[id] = {.plot = plot, .claim_m = *claim_m, .use = LandUse::kVacant};
  written_.push_back(id);
  Attach(id);
  return id;
}

bool Land::Reseat(LotId id, const Plot& plot) {
  Detach(id);
  const std::optional<double> claim_m = ClaimFor(plot);
  if (!claim_m) {
    Remove(id);
    return false;
  }
  lots_[id].plot = plot;
  lots_[id].claim_m = *claim_m;
  written_.push_back(id);
  Attach(id);
  return true;
}

void Land::Remove(LotId id) {
  Detach(id);
  Use(id, LandUse::kNone);
  lots_[id] = {};
  unused_.insert(id);
}

void Land::Use(LotId id, LandUse use, uint8_t kind) {
  Lot& lot = lots_[id];
  tally_.roads_lost += lot.use == LandUse::kRoad ? 1 : 0;
  tally_.buildings_lost += lot.use == LandUse::kBuilding ? 1 : 0;
  tally_.roads_added += use == LandUse::kRoad ? 1 : 0;
  tally_.buildings_added += use == LandUse::kBuilding ? 1 : 0;
  Count(lot, -1);
  lot.use = use;
  lot.kind = kind;
  lot.residents = 0;
  Count(lot, 1);
  written_.push_back(id);
}

void Land::SetResidents(LotId id, int residents) {
  totals_.residents += residents - lots_[id].residents;
  lots_[id].residents = residents;
  written_.push_back(id);
}

LandTally Land::TakeTally() { return std::exchange(tally_, {}); }

void Land::Attach(LotId id) {
  const Lot& lot = lots_[id];
  for (size_t side = 0; side < kLotSides; ++side) {
    const LotId other = LotAt(Beside(lot.plot, side));
    if (other == kNoLot || lots_[other].plot.surface != lot.plot.surface) continue;
    links_[id][side] = other;
    links_[other][Opposite(side)] = id;
  }
  ForEachCell(BoxOf(lot.plot, lot.claim_m),
              [&](GridCell cell) { over_cell_[KeyOf(cell)].push_back(id); });
}

void Land::Detach(LotId id) {
  for (size_t side = 0; side < kLotSides; ++side) {
    if (const LotId other = links_[id][side]; other != kNoLot) {
      links_[other][Opposite(side)] = kNoLot;
    }
  }
  links_[id] = kUnlinked;
  ForEachCell(BoxOf(lots_[id].plot, lots_[id].claim_m), [&](GridCell cell) {
    const auto found = over_cell_.find(KeyOf(cell));
    if (found == over_cell_.end()) return;
    std::erase(found->second, id);
    if (found->second.empty()) over_cell_.erase(found);
  });
}

void Land::Count(const Lot& lot, int sign) {
  if (lot.use == LandUse::kRoad) totals_.roads += sign;
  if (lot.use != LandUse::kBuilding) return;
  const BuildingKind& kind = rules_.buildings[lot.kind];
  totals_.buildings += sign;
  totals_.homes += int64_t{sign} * kind.homes;
  totals_.jobs += int64_t{sign} * kind.jobs;
  totals_.residents += int64_t{sign} * lot.residents;
}

// A checkpoint comes from a file, and may hold anything.
bool Land::IsSound(const Lot& lot) const {
  const Plot& plot = lot.plot;
  return lot.use != LandUse::kNone && lot.use <= LandUse::kBuilding &&
         lot.kind < rules_.buildings.size() && plot.aspect <= Aspect::kMinusY &&
         plot.surface <= RoomSurface::kCeiling && lot.claim_m > 0 &&
         lot.claim_m <= Room::kMostHeadroomM && lot.residents >= 0 &&
         lot.residents <= rules_.buildings[lot.kind].homes &&
         std::abs(plot.u * 1.0) + std::abs(plot.v * 1.0) + std::abs(plot.level_m) < kFarthestTiles;
}

void Land::Rebuild() {
  world_from_grid_ = {grid_.origin_m, Quat::FromYawPitchRoll(grid_.yaw_rad)};
  links_.assign(lots_.size(), kUnlinked);
  over_cell_.clear();
  unused_.clear();
  totals_ = {};
  for (LotId id = 0; id < size(); ++id) {
    if (IsSound(lots_[id])) {
      Attach(id);
      Count(lots_[id], 1);
    } else {
      lots_[id] = {};
      unused_.insert(id);
    }
  }
}

void Land::Visit(StateVisitor& state) {
  state.Field("grid", grid_);
  if (!state.written_only()) {
    state.Field("lots", lots_);
    if (!state.restoring()) return;
    for (const Lot& lot : lots_) {
      if (lot.use != LandUse::kNone && !IsSound(lot)) return state.Refuse();
    }
    written_.clear();
    last_written_.clear();
    Rebuild();
    return;
  }
  SortAndKeepOneOfEach(written_);
  for (LotId id : written_) {
    state.Field("id", id);
    state.Field("lot", lots_[id]);
  }
  last_written_ = std::exchange(written_, {});
}

}  // namespace afield::city

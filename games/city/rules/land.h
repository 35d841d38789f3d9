// The lots of a city: each place in the room where a tile fits, and what stands on it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "afield/room.h"
#include "afield/state.h"
#include "rules.h"

namespace afield::city {

using LotId = uint32_t;
inline constexpr LotId kNoLot = std::numeric_limits<LotId>::max();

template <typename T>
void SortAndKeepOneOfEach(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Which way a surface faces, in the grid's frame.
enum class Aspect : uint8_t { kUp, kDown, kPlusX, kMinusX, kPlusY, kMinusY };

// A lot's sides are numbered anticlockwise, seen from outside its surface: +u, +v, -u, -v.
inline constexpr size_t kLotSides = 4;
constexpr size_t Opposite(size_t side) { return (side + 2) % kLotSides; }

// Where a lot is. Its surface's axes u and v, and the way that it faces, are right-handed.
struct Plot {
  GridCell cell{};  // In which the room listed it.
  RoomSurface surface = RoomSurface::kFloor;
  Aspect aspect = Aspect::kUp;
  int u = 0;
  int v = 0;
  double level_m = 0;     // Of its base, from the grid's origin, the way that it faces.
  double headroom_m = 0;  // Under the scan, or the tallest that its surface allows.

  void Visit(StateVisitor& state);
  bool operator==(const Plot&) const = default;
};

enum class LandUse : uint8_t {
  kNone,  // There is no such lot.
  kVacant,
  kCleared,  // By a player, so the city leaves it empty.
  kRoad,
  kBuilding,
};

struct Lot {
  Plot plot{};
  double claim_m = 0;  // How much of the headroom is its own. No two lots' claims overlap.
  LandUse use = LandUse::kNone;
  uint8_t kind = 0;  // Of a building.
  int residents = 0;

  void Visit(StateVisitor& state);
};

// In the grid's frame.
struct LotBox {
  Vec3 low_m{};
  Vec3 high_m{};

  bool Overlaps(const LotBox& other) const;
};

struct LandTotals {
  int64_t roads = 0;
  int64_t buildings = 0;
  int64_t homes = 0;
  int64_t jobs = 0;
  int64_t residents = 0;
};

// What has been built and lost since the tally was last taken.
struct LandTally {
  int roads_added = 0;
  int buildings_added = 0;
  int roads_lost = 0;
  int buildings_lost = 0;

  LandTally& operator+=(const LandTally& other);
  void Visit(StateVisitor& state);
  bool operator==(const LandTally&) const = default;
};

class Land {
 public:
  // Beyond this, no lot is added.
  static constexpr size_t kMostLots = 500'000;
  // Lots side by side are neighbours if their bases are nearer than this, or both are floor.
  static constexpr double kStepM = Room::kLeastHeadroomM / 2;

  explicit Land(const CityRules& rules) : rules_(rules) {}

  // Removes every lot.
  void LayOut(const RoomGrid& grid);
  const RoomGrid& grid() const { return grid_; }
  const CityRules& rules() const { return rules_; }

  // Ids are below this. A removed lot's id is used again.
  LotId size() const { return static_cast<LotId>(lots_.size()); }
  const Lot& operator[](LotId id) const { return lots_[id]; }
  // By side, or kNoLot.
  const std::array<LotId, kLotSides>& Neighbours(LotId id) const { return links_[id]; }
  // Which side of `id` the other is on, if they are neighbours.
  std::optional<size_t> SideOf(LotId id, LotId other) const;
  // False for kNoLot.
  bool Is(LotId id, LandUse use) const { return id < size() && lots_[id].use == use; }
  bool IsRoad(LotId id) const { return Is(id, LandUse::kRoad); }
  // Bit n is set if there is a road on side n.
  unsigned RoadsBeside(LotId id) const;
  bool Holds(LotId id, const BuildingKind& kind) const;
  // Of what stands there.
  double HeightOf(LotId id) const;
  const LandTotals& totals() const { return totals_; }
  // Between ticks, the lots that the last one changed. No rule may read it, since it is not state.
  std::span<const LotId> last_written() const { return last_written_; }

  Vec3 InGrid(Vec3 world_m) const { return Inverse(world_from_grid_) * world_m; }
  // The plot of that aspect nearest to a point in the world. Only its aspect and place are set.
  Plot PlotAt(Vec3 world_m, Aspect aspect) const;
  Plot PlotOf(const TilePlace& place, GridCell cell) const;
  // The middle of the base, with x along u and z out of the surface.
  Pose PoseOf(const Plot& plot) const;
  LotBox BoxOf(const Plot& plot, double height_m) const;
  // Those whose claims reach into the cell, in no particular order.
  std::span<const LotId> LotsOver(GridCell cell) const;
  // Those whose claims overlap this one's. There should be none.
  std::vector<LotId> RivalsOf(LotId id) const;
  // The lot that is there, or within a step of it; of the same surface if there is a choice.
  LotId LotAt(const Plot& plot) const;

  // These fail, with kNoLot or false, where other lots' claims leave too little room.
  LotId Add(const Plot& plot);
  // After a failure the lot is gone.
  bool Reseat(LotId id, const Plot& plot);
  void Remove(LotId id);
  void Use(LotId id, LandUse use, uint8_t kind = 0);
  void SetResidents(LotId id, int residents);
  LandTally TakeTally();

  void Visit(StateVisitor& state);

 private:
  template <typename Take>
  void ForEachCell(const LotBox& box, const Take& take) const;
  std::optional<double> ClaimFor(const Plot& plot) const;
  void Attach(LotId id);
  void Detach(LotId id);
  void Count(const Lot& lot, int sign);
  bool IsSound(const Lot& lot) const;
  void Rebuild();

  const CityRules& rules_;
  RoomGrid grid_{};
  std::vector<Lot> lots_;
  std::vector<LotId> written_;  // Since the last tick's hash.
  std::vector<LotId> last_written_;
  LandTally tally_{};

  // These follow from the grid and the lots.
  Pose world_from_grid_{};
  std::vector<std::array<LotId, kLotSides>> links_;
  std::unordered_map<uint64_t, std::vector<LotId>> over_cell_;
  std::set<LotId> unused_;
  LandTotals totals_{};
};

}  // namespace afield::city

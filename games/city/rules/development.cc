#include "development.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "afield/time.h"
#include "flood.h"
#include "road_joiner.h"
#include "street_plan.h"

namespace afield::city {
namespace {

uint64_t Scrambled(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
  bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
  return bits ^ bits >> 31;
}

// The height at (x, y) of the slope that passes through a corner of the lattice. Slopes come from
// a hash instead of a table, so the noise never repeats however far the city spreads.
double SlopeAt(uint64_t seed, double corner_x, double corner_y, double x, double y) {
  constexpr double kRoot2 = 1.4142135623730951;
  constexpr std::array<double, 8> kCosines{kRoot2, 1, 0, -1, -kRoot2, -1, 0, 1};
  const uint64_t column = Scrambled(seed + static_cast<uint64_t>(SaturatingCast(corner_x)));
  const uint64_t way = Scrambled(column + static_cast<uint64_t>(SaturatingCast(corner_y))) % 8;
  return kCosines[way] * (x - corner_x) + kCosines[(way + 6) % 8] * (y - corner_y);
}

double Blended(double from, double to, double t) {
  return from + (to - from) * t * t * t * (t * (t * 6 - 15) + 10);
}

// Less vacant land than this gets no streets of its own.
constexpr size_t kLeastTract = 6;
// Nor does less than this, if buildings shut it in, since one would have to make way for a road.
constexpr size_t kLeastShutInTract = 24;
// What is left of a street must be this long, unless it meets a road.
constexpr size_t kShortestRemnant = 3;

// Vacant lots that can all be reached from one another, on the rectangle that holds them.
class Tract {
 public:
  Tract(const Land& land, std::span<const LotId> lots) : land_(land) {
    const Plot& first = land[lots.front()].plot;
    low_ = {first.u, first.v};
    Square high = low_;
    for (const LotId id : lots) {
      const Plot& plot = land[id].plot;
      low_ = {std::min(low_[0], plot.u), std::min(low_[1], plot.v)};
      high = {std::max(high[0], plot.u), std::max(high[1], plot.v)};
    }
    size_ = {high[0] - low_[0] + 1, high[1] - low_[1] + 1};
    lots_.assign(IndexOf({0, size_[1]}), kNoLot);
    for (const LotId id : lots) lots_[IndexOf(SquareOf(land[id].plot))] = id;
  }

  Square size() const { return size_; }
  Square SquareOf(const Plot& plot) const { return {plot.u - low_[0], plot.v - low_[1]}; }
  // kNoLot where a tile does not fit, or something stands already.
  LotId At(Square square) const { return lots_[IndexOf(square)]; }
  bool IsWithin(LotId id, int squares) const {
    const auto [u, v] = SquareOf(land_[id].plot);
    return u >= -squares && v >= -squares && u < size_[0] + squares && v < size_[1] + squares;
  }

 private:
  size_t IndexOf(Square square) const {
    return static_cast<size_t>(square[1]) * static_cast<size_t>(size_[0]) +
           static_cast<size_t>(square[0]);
  }

  const Land& land_;
  Square low_{};
  Square size_{};
  std::vector<LotId> lots_;
};

class Developer {
 public:
  Developer(Vec3 player_m, Land& land, Random& random)
      : player_m_(player_m), land_(land), rules_(land.rules()), random_(random) {}

  void Develop(std::span<const LotId> disturbed) {
    changed_.assign(disturbed.begin(), disturbed.end());
    std::vector<LotId> vacant;
    LotSet seen(land_);
    for (const LotId id : disturbed) {
      if (!IsVacant(id) || seen.Has(id)) continue;
      const std::vector<LotId> lots = Flood(
          land_, {&id, 1}, [this](LotId other) { return IsVacant(other); }, seen);
      LayStreets(lots);
      vacant.insert(vacant.end(), lots.begin(), lots.end());
    }
    for (const LotId id : JoinRoads(changed_, land_)) {
      for (const LotId other : land_.Neighbours(id)) vacant.push_back(other);
    }
    LayLanes(vacant);
    for (const LotId id : vacant) {
      if (IsVacant(id) && land_.RoadsBeside(id) != 0) Zone(id);
    }
  }

 private:
  bool IsVacant(LotId id) const { return land_.Is(id, LandUse::kVacant); }

  void Pave(LotId id) {
    if (!IsVacant(id)) return;
    land_.Use(id, LandUse::kRoad);
    changed_.push_back(id);
  }

  void LayStreets(std::span<const LotId> lots) {
    bool by_road = false;
    bool by_building = false;
    for (const LotId id : lots) {
      for (const LotId other : land_.Neighbours(id)) {
        by_road |= land_.IsRoad(other);
        by_building |= land_.Is(other, LandUse::kBuilding);
      }
    }
    if (lots.size() < (by_building && !by_road ? kLeastShutInTract : kLeastTract)) return;
    const Tract tract(land_, lots);
    const size_t before = changed_.size();
    for (const Street& street : PlanStreets(BriefFor(tract, lots), random_)) {
      PaveWhatFits(street, tract);
    }
    // Too ragged for any street, so lanes will spread from one square.
    if (changed_.size() == before && !by_road) Pave(lots[lots.size() / 2]);
  }

  StreetBrief BriefFor(const Tract& tract, std::span<const LotId> lots) const {
    const Plot& first = land_[lots.front()].plot;
    StreetBrief brief{.size = tract.size(),
                      .player = tract.SquareOf(land_.PlotAt(player_m_, first.aspect)),
                      .gap = rules_.On(first.surface).gap_tiles};
    const int reach = std::max(brief.gap[0], brief.gap[1]);
    LotSet seen(land_);
    const auto near = [&](LotId id) { return tract.IsWithin(id, reach); };
    for (const LotId id : Flood(land_, lots, near, seen)) {
      if (!land_.IsRoad(id)) continue;
      const Square square = tract.SquareOf(land_[id].plot);
      const std::array<LotId, kLotSides>& beside = land_.Neighbours(id);
      for (size_t side = 0; side < kLotSides; ++side) {
        if (!land_.IsRoad(beside[Opposite(side)])) continue;
        brief.existing.push_back({square, side % 2});
        if (IsVacant(beside[side])) brief.entrances.emplace_back(square, side);
      }
    }
    return brief;
  }

  void PaveWhatFits(const Street& street, const Tract& tract) {
    std::vector<LotId> remnant;
    for (int step = 0; step <= street.length; ++step) {
      if (const LotId id = step < street.length ? tract.At(street.At(step)) : kNoLot;
          id != kNoLot) {
        remnant.push_back(id);
        continue;
      }
      if (remnant.size() >= kShortestRemnant ||
          (!remnant.empty() && (land_.IsRoad(land_.Neighbours(remnant.back())[street.axis]) ||
                                land_.IsRoad(land_.Neighbours(remnant[0])[street.axis + 2])))) {
        for (const LotId lot : remnant) Pave(lot);
      }
      remnant.clear();
    }
  }

  bool IsUnserved(LotId id) const { return IsVacant(id) && land_.RoadsBeside(id) == 0; }
  std::ptrdiff_t CountUnservedBeside(LotId id) const {
    const std::array<LotId, kLotSides>& beside = land_.Neighbours(id);
    return std::count_if(beside.begin(), beside.end(),
                         [this](LotId other) { return IsUnserved(other); });
  }

  // Removing what does not fit leaves land with no road: behind furniture, in corners and in the
  // middle of blocks. A lane goes in wherever its next square or two give two more lots a road.
  void LayLanes(std::vector<LotId>& vacant) {
    const auto extend = [&](LotId id) {
      Pave(id);
      vacant.insert(vacant.end(), land_.Neighbours(id).begin(), land_.Neighbours(id).end());
    };
    for (const int least_served : {3, 2}) {
      size_t next = 0;
      while (next < vacant.size()) {
        const LotId id = vacant[next++];
        if (!IsVacant(id) || rules_.On(land_[id].plot.surface).built < 1) continue;
        const unsigned roads = land_.RoadsBeside(id);
        if (std::popcount(roads) != 1) continue;
        const LotId ahead =
            land_.Neighbours(id)[Opposite(static_cast<size_t>(std::countr_zero(roads)))];
        if (IsUnserved(ahead) && CountUnservedBeside(ahead) >= least_served) {
          extend(id);
          extend(ahead);
        } else if (CountUnservedBeside(id) >= least_served) {
          extend(id);
        }
      }
    }
  }

  // From 0 to 1. The second octave mixes the kinds where two zones meet.
  double NoiseAt(const Plot& plot, uint64_t purpose) const {
    const uint64_t seed = (rules_.seed * 8 + static_cast<uint64_t>(plot.aspect)) * 4 + purpose;
    const double u = (plot.u + 0.5) / rules_.zone_tiles;
    const double v = (plot.v + 0.5) / rules_.zone_tiles;
    const double noise = 0.55 * PerlinNoise(seed, u, v) + 0.3 * PerlinNoise(seed + 1, 4 * u, 4 * v);
    return std::clamp(0.5 + noise, 0.0, 1.0);
  }

  // Where the noise's choice is too tall, the lot gets the last kind before it that is not.
  void Zone(LotId id) {
    const Plot& plot = land_[id].plot;
    const double built = rules_.On(plot.surface).built;
    if (built < 1 && NoiseAt(plot, 2) >= built) return;
    const double noise = NoiseAt(plot, 0);
    for (size_t kind = rules_.buildings.size(); kind-- > 0;) {
      const BuildingKind& building = rules_.buildings[kind];
      if (building.zone_from > noise || !land_.Holds(id, building)) continue;
      return land_.Use(id, LandUse::kBuilding, static_cast<uint8_t>(kind));
    }
  }

  Vec3 player_m_;
  Land& land_;
  const CityRules& rules_;
  Random& random_;
  std::vector<LotId> changed_;
};

}  // namespace

double PerlinNoise(uint64_t seed, double x, double y) {
  const double left = std::floor(x);
  const double bottom = std::floor(y);
  const uint64_t key = Scrambled(seed);
  const auto along = [&](double row) {
    return Blended(SlopeAt(key, left, row, x, y), SlopeAt(key, left + 1, row, x, y), x - left);
  };
  return Blended(along(bottom), along(bottom + 1), y - bottom);
}

void Develop(std::span<const LotId> disturbed, Vec3 player_m, Land& land, Random& random) {
  Developer(player_m, land, random).Develop(disturbed);
}

void Mend(std::vector<LotId>& disturbed, Land& land) {
  if (disturbed.empty()) return;
  for (const LotId id : JoinRoads(disturbed, land)) {
    for (const LotId other : land.Neighbours(id)) {
      if (land.Is(other, LandUse::kVacant)) disturbed.push_back(other);
    }
  }
  for (const LotId id : disturbed) {
    if (land.Is(id, LandUse::kBuilding) && land.RoadsBeside(id) == 0)
      land.Use(id, LandUse::kVacant);
  }
}

}  // namespace afield::city

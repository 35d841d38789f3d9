// Flood fill over the land's lots, which finds blocks and networks of roads.
#pragma once

#include <span>
#include <vector>

#include "land.h"

namespace afield::city {

// A bit for each lot, so that a flood over the whole city fits in a tick.
class LotSet {
 public:
  explicit LotSet(const Land& land) : bits_(land.size()) {}

  bool Has(LotId id) const { return bits_[id]; }
  // False if it was there already.
  bool Add(LotId id) {
    if (bits_[id]) return false;
    bits_[id] = true;
    return true;
  }

 private:
  std::vector<bool> bits_;
};

// The starts and the lots that can be reached from them through those that `admits`, nearest
// first. Lots in `seen` are passed over, and the rest are added to it.
template <typename Admits>
std::vector<LotId> Flood(const Land& land, std::span<const LotId> starts, const Admits& admits,
                         LotSet& seen) {
  std::vector<LotId> found;
  for (const LotId id : starts) {
    if (seen.Add(id)) found.push_back(id);
  }
  for (size_t next = 0; next < found.size(); ++next) {
    for (const LotId id : land.Neighbours(found[next])) {
      if (id != kNoLot && admits(id) && seen.Add(id)) found.push_back(id);
    }
  }
  return found;
}

template <typename Admits>
std::vector<LotId> Flood(const Land& land, LotId start, const Admits& admits) {
  LotSet seen(land);
  return Flood(land, {&start, 1}, admits, seen);
}

}  // namespace afield::city

// Flood fill over the land's lots, which finds blocks and networks of roads.
#pragma once

#include <span>
#include <unordered_set>
#include <vector>

#include "land.h"

namespace afield::city {

// The starts and the lots that can be reached from them through those that `admits`, nearest
// first. Lots in `seen` are passed over, and the rest are added to it.
template <typename Admits>
std::vector<LotId> Flood(const Land& land, std::span<const LotId> starts, const Admits& admits,
                         std::unordered_set<LotId>& seen) {
  std::vector<LotId> found;
  for (const LotId id : starts) {
    if (seen.insert(id).second) found.push_back(id);
  }
  for (size_t next = 0; next < found.size(); ++next) {
    for (const LotId id : land.Neighbours(found[next])) {
      if (id != kNoLot && admits(id) && seen.insert(id).second) found.push_back(id);
    }
  }
  return found;
}

template <typename Admits>
std::vector<LotId> Flood(const Land& land, LotId start, const Admits& admits) {
  std::unordered_set<LotId> seen;
  return Flood(land, {&start, 1}, admits, seen);
}

}  // namespace afield::city

// All that the city remembers from tick to tick, and what must hold of it.
#pragma once

#include <cstdint>
#include <vector>

#include "afield/game.h"
#include "builders.h"
#include "town.h"
#include "traffic.h"

namespace afield::city {

struct CityState {
  static constexpr int64_t kFirstMilestone = 100;

  explicit CityState(const CityRules& rules)
      : town(rules), traffic(rules.seed), builders(rules), moving_random(rules.seed, "moving") {}

  // There is a floor, and its first roads are on their way.
  bool IsBeingFounded() const { return town.busy() && town.land().totals().roads == 0; }

  void Visit(StateVisitor& state) {
    state.Field("town", town);
    state.Field("traffic", traffic);
    state.Field("builders", builders);
    state.Field("moving_random", moving_random);
    state.Field("last_beat", last_beat);
    state.Field("milestone", milestone);
  }

  Town town;
  Traffic traffic;
  Builders builders;
  Random moving_random;
  Time last_beat{};
  int64_t milestone = kFirstMilestone;  // The population to reach next.
};

// `game` is one that CityGame's factory made.
const CityState& StateOf(const Game& game);

std::vector<Invariant> CityInvariants();

}  // namespace afield::city

#include "people.h"

#include <algorithm>

namespace afield::city {

int64_t LivelihoodsIn(const Land& land) {
  const CityRules& rules = land.rules();
  return rules.settlers +
         SaturatingCast(static_cast<double>(land.totals().jobs) * rules.people_per_job);
}

void MovePeople(Land& land, Random& random) {
  constexpr LotId kBeatsBetweenVisits = 8;
  const LandTotals& totals = land.totals();
  const int64_t wanted = std::min(totals.homes, LivelihoodsIn(land));
  for (LotId visit = 0; visit <= land.size() / kBeatsBetweenVisits; ++visit) {
    if (totals.residents == wanted) return;
    const auto id = static_cast<LotId>(random.Integer(0, land.size() - 1));
    if (!land.Is(id, LandUse::kBuilding)) continue;
    const int residents = land[id].residents + (totals.residents < wanted ? 1 : -1);
    if (residents >= 0 && residents <= land.rules().buildings[land[id].kind].homes) {
      land.SetResidents(id, residents);
    }
  }
}

}  // namespace afield::city

#include "state_check.h"

#include <algorithm>

namespace afield::shooter {
namespace {

// A table whose rows are out of order cannot find them.
template <typename T, typename Predicate>
bool EveryRowFits(const Table<T>& table, Predicate fits) {
  const auto out_of_order = [](const auto& a, const auto& b) { return !(a.id < b.id); };
  return std::adjacent_find(table.begin(), table.end(), out_of_order) == table.end() &&
         std::all_of(table.begin(), table.end(),
                     [&fits](const auto& row) { return row.id && fits(row.id, row.value); });
}

}  // namespace

bool FitsRules(const State& state, const Rules& rules) {
  const Content& content = rules.content;
  const Layout& layout = rules.layout;
  const size_t weapons = content.weapons.size();
  const auto is_fighter = [&](EntityId id, const Fighter& fighter) {
    return state.stances.Find(id) != nullptr && fighter.number >= 1 &&
           fighter.number <= kMaxPlayers && fighter.ammo.size() == content.ammo.size() &&
           fighter.weapon < weapons && fighter.fired_weapon < weapons;
  };
  const auto is_a_fighters = [&](EntityId id, const auto& /*row*/) {
    return state.fighters.Find(id) != nullptr;
  };
  const auto is_monster = [&](EntityId /*id*/, const Monster& monster) {
    return monster.kind < content.monsters.size() && monster.attack < weapons &&
           monster.doing <= Monster::Doing::kDead &&
           (!monster.def || *monster.def < layout.monsters.size());
  };
  const auto is_item = [&](EntityId /*id*/, const Item& item) {
    return item.kind < content.items.size() && (!item.def || *item.def < layout.items.size());
  };
  const auto is_mechanism = [&](EntityId /*id*/, const Mechanism& mechanism) {
    return mechanism.def < layout.mechanisms.size();
  };
  const auto is_anything = [](EntityId /*id*/, const auto& /*row*/) { return true; };
  const auto is_projectile = [&](const Projectile& projectile) {
    return projectile.shot.weapon < weapons &&
           projectile.shot.aim_quality <= PoseQuality::kMeasured;
  };
  return EveryRowFits(state.fighters, is_fighter) && EveryRowFits(state.stances, is_a_fighters) &&
         EveryRowFits(state.riders, is_a_fighters) && EveryRowFits(state.roamers, is_a_fighters) &&
         EveryRowFits(state.monsters, is_monster) && EveryRowFits(state.routes, is_anything) &&
         EveryRowFits(state.items, is_item) && EveryRowFits(state.crates, is_anything) &&
         EveryRowFits(state.mechanisms, is_mechanism) &&
         std::all_of(state.projectiles.begin(), state.projectiles.end(), is_projectile);
}

}  // namespace afield::shooter

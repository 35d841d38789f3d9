#include "invariants.h"

#include <algorithm>

#include "afield/text.h"
#include "monsters.h"
#include "targets.h"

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

std::optional<std::string> CheckPlayersInBounds(View view) {
  const Content& content = view.rules.content;
  for (const auto& [id, fighter] : view.state.fighters) {
    if (fighter.health < 0 || fighter.health > 2 * content.player.health || fighter.armour < 0) {
      return Cat(view.world.NameOf(id), " has health ", fighter.health, " and armour ",
                 fighter.armour);
    }
    for (size_t i = 0; i < content.ammo.size(); ++i) {
      if (fighter.ammo[i] < 0 || fighter.ammo[i] > content.ammo[i].max) {
        return Cat(view.world.NameOf(id), " has ", fighter.ammo[i], " ", content.ammo[i].name);
      }
    }
    if (!fighter.Has(fighter.weapon)) {
      return Cat(view.world.NameOf(id), " holds a weapon that they never picked up");
    }
    const bool has_body = fighter.alive() && view.state.stances.Find(id)->tracked;
    if (!has_body && !view.world.HitShapesOf(id, view.world.now()).empty()) {
      return Cat(view.world.NameOf(id), " can be hit while dead or not tracked");
    }
  }
  return std::nullopt;
}

std::optional<std::string> CheckDeathsCreditedOnce(View view) {
  int64_t credited = view.state.round.unclaimed;
  for (const auto& row : view.state.fighters) credited += row.value.kills;
  if (credited == view.state.round.deaths) return std::nullopt;
  return Cat(view.state.round.deaths, " deaths were credited ", credited, " times");
}

// A monster is checked in the tick of its thought, against where the world says that it is.
std::optional<std::string> CheckMonstersOnTheirFeet(View view) {
  const int64_t period = std::max<int64_t>(1, view.world.level().rate.hz / kThoughtsPerSecond);
  const int64_t phase = view.world.tick() % period;
  for (const auto& [id, monster] : view.state.monsters) {
    if (monster.phase != phase || !monster.moving) continue;
    const Vec3 at_m = view.world.PoseOf(id).position_m;
    const std::optional<Vec3> floor_m = view.rules.terrain.Stand(at_m, view.rules.monster_walker);
    if (!floor_m || std::abs(floor_m->z - at_m.z) > 0.01) {
      return Cat(view.world.NameOf(id), " is in a wall or off the floor at ", at_m.x, ", ", at_m.y,
                 ", ", at_m.z);
    }
  }
  return std::nullopt;
}

std::optional<std::string> CheckProjectilesAboveGround(View view) {
  const std::optional<double> ground_m = view.world.level().ground_m;
  for (const Projectile& projectile : view.state.projectiles) {
    if (!IsFinite(projectile.position_m) || (ground_m && projectile.position_m.z < *ground_m)) {
      return Cat("a shot from ", view.rules.content.weapons[projectile.shot.weapon].name,
                 " is at height ", projectile.position_m.z);
    }
  }
  return std::nullopt;
}

bool FitsRules(const State& state, const Rules& rules) {
  const Content& content = rules.content;
  const Layout& layout = rules.layout;
  const size_t weapons = content.weapons.size();
  const auto is_fighter = [&](EntityId id, const Fighter& fighter) {
    return state.stances.Find(id) != nullptr && state.safeties.Find(id) != nullptr &&
           state.trails.Find(id) != nullptr && fighter.number >= 1 &&
           fighter.number <= kMaxPlayers && fighter.ammo.size() == content.ammo.size() &&
           fighter.weapon < weapons && fighter.fired_weapon < weapons;
  };
  const auto is_a_fighters = [&](EntityId id, const auto& /*row*/) {
    return state.fighters.Find(id) != nullptr;
  };
  const auto is_safety = [&](EntityId id, const Safety& safety) {
    return is_a_fighters(id, safety) && safety.awaits <= Safety::Awaits::kNothing &&
           (!safety.caution || safety.caution->kind <= KeepOutKind::kOutside);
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
         EveryRowFits(state.roamers, is_a_fighters) && EveryRowFits(state.safeties, is_safety) &&
         EveryRowFits(state.trails, is_a_fighters) && EveryRowFits(state.monsters, is_monster) &&
         EveryRowFits(state.routes, is_anything) && EveryRowFits(state.items, is_item) &&
         EveryRowFits(state.crates, is_anything) && EveryRowFits(state.mechanisms, is_mechanism) &&
         std::all_of(state.projectiles.begin(), state.projectiles.end(), is_projectile);
}

}  // namespace afield::shooter

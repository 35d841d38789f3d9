// What the game's rules work on. Each file of rules is a few functions of a Match.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "afield/world.h"
#include "content.h"
#include "layout.h"
#include "open_floor.h"
#include "settings.h"
#include "state.h"

namespace afield::shooter {

// All that stays the same throughout a run, but for the terrain, which follows scan patches.
struct Rules {
  Content content;
  Settings settings;
  Layout layout;
  Terrain terrain;
  Walker monster_walker;  // Large enough for every monster, so that they can share paths.
  uint64_t seed = 0;

  bool has_walls() const { return !terrain.open() || !layout.mechanisms.empty(); }
};

// Harm that has been judged but not yet done.
struct Blow {
  EntityId attacker;
  EntityId target;
  int damage = 0;
  std::string_view weapon;
  Vec3 from_m;
};

// Work that one stage of a tick leaves for a later one. It is empty between ticks.
struct Pending {
  std::vector<Shot> shots;
  std::vector<Blow> blows;
};

// For the functions that only look.
struct View {
  const World& world;
  const Rules& rules;
  const State& state;
};

struct Match {
  World& world;
  const Rules& rules;
  State& state;
  Pending& pending;
  Pathfinder& pathfinder;
  OpenFloor& open_floor;
  Time now;

  // NOLINTNEXTLINE(google-explicit-constructor): as a reference converts to a const one.
  operator View() const { return {world, rules, state}; }

  // How many ticks make up 1/hz of a second, at least one.
  int64_t TicksPer(int64_t hz) const { return std::max<int64_t>(1, world.level().rate.hz / hz); }
  // True about `hz` times a second.
  bool Every(int64_t hz) const { return world.tick() % TicksPer(hz) == 0; }
};

// Destroys a monster, item, crate or mechanism, and forgets it.
inline void Remove(Match& match, EntityId id) {
  match.world.Destroy(id);
  match.state.monsters.Remove(id);
  match.state.routes.Remove(id);
  match.state.items.Remove(id);
  match.state.crates.Remove(id);
  match.state.mechanisms.Remove(id);
}

// Removes the entities whose rows are `doomed(id, value)`.
template <typename T, typename Predicate>
void RemoveIf(Match& match, const Table<T>& table, Predicate doomed) {
  for (auto at = static_cast<std::ptrdiff_t>(table.size()); at-- > 0;) {
    const auto& row = *(table.begin() + at);
    if (doomed(row.id, row.value)) Remove(match, row.id);
  }
}

}  // namespace afield::shooter

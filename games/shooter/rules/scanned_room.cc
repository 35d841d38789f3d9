#include "scanned_room.h"

#include <utility>

#include "afield/room.h"
#include "mechanisms.h"
#include "targets.h"

namespace afield::shooter {
namespace {

constexpr double kBetweenItemsM = 0.5;
constexpr double kBetweenMonstersM = 0.8;
constexpr double kNearestArrivalM = 1.5;

template <typename Suits>
std::optional<Vec3> NearestThat(const std::vector<Vec3>& spots_m, Vec3 wanted_m, Suits suits) {
  std::vector<std::pair<double, size_t>> order;
  order.reserve(spots_m.size());
  for (const Vec3& spot_m : spots_m) {
    order.emplace_back(Length(Horizontal(spot_m - wanted_m)), order.size());
  }
  std::sort(order.begin(), order.end());
  for (const auto& [unused, index] : order) {
    if (suits(spots_m[index])) return spots_m[index];
  }
  return std::nullopt;
}

// Apart from the other items, if there is room for that.
std::optional<Vec3> SpotForItem(View view, const std::vector<Vec3>& spots_m, EntityId item,
                                Vec3 wanted_m) {
  const std::optional<Vec3> apart_m = NearestThat(spots_m, wanted_m, [&](Vec3 spot_m) {
    return std::none_of(view.state.items.begin(), view.state.items.end(), [&](const auto& row) {
      return row.id != item && Distance(row.value.position_m, spot_m) < kBetweenItemsM;
    });
  });
  return apart_m ? apart_m : NearestThat(spots_m, wanted_m, [](Vec3 /*spot_m*/) { return true; });
}

std::vector<Vec3> SpotsOf(Match& match, EntityId player) {
  return match.open_floor.ReachableFrom(match.world, match.state.stances.Find(player)->head_m);
}

}  // namespace

bool InScannedRoom(View view) {
  return (view.rules.settings.scanned || view.rules.terrain.has_patches()) &&
         view.world.room().floor_m();
}

void ResettleMonsters(Match& match) {
  const Terrain& terrain = match.rules.terrain;
  const Walker& walker = match.rules.monster_walker;
  RemoveIf(match, match.state.monsters, [&](EntityId id, const Monster& monster) {
    if (!monster.alive()) return false;
    if (match.state.routes.Find(id) == nullptr) match.state.routes.Add(id);
    if (terrain.Stand(monster.feet_m, walker) == monster.feet_m) return false;
    const std::optional<Vec3> feet_m = terrain.RoomNear(monster.feet_m, walker);
    if (!feet_m) {
      match.world.Raise(Event("left_out")
                            .With("class", match.rules.content.monsters[monster.kind].name)
                            .With("position_m", monster.feet_m));
      if (monster.def) SendSignal(match, match.rules.layout.monsters[*monster.def].target, {}, {});
      return true;
    }
    Monster& moved = *match.state.monsters.Edit(id);
    moved.feet_m = *feet_m;
    moved.moving = false;
    match.world.Move(id, {*feet_m, match.world.PoseOf(id).orientation});
    return false;
  });
}

void BringItemsWithinReach(Match& match) {
  if (!match.Every(1) || match.state.items.empty() || !InScannedRoom(match)) return;
  std::vector<Vec3> spots_m;
  const auto is_reached = [&spots_m](Vec3 at_m) {
    return std::find(spots_m.begin(), spots_m.end(), at_m) != spots_m.end();
  };
  for (const auto& [id, stance] : match.state.stances) {
    if (!stance.tracked) continue;
    const std::vector<Vec3> own_m = SpotsOf(match, id);
    spots_m.insert(spots_m.end(), own_m.begin(), own_m.end());
  }
  for (const auto& [id, item] : match.state.items) {
    if (is_reached(item.position_m)) continue;
    if (const std::optional<Vec3> spot_m = SpotForItem(match, spots_m, id, item.position_m)) {
      match.state.items.Edit(id)->position_m = *spot_m;
      match.world.Move(id, {*spot_m});
    }
  }
}

std::optional<Vec3> FloorForItem(Match& match, EntityId player, Vec3 wanted_m) {
  return SpotForItem(match, SpotsOf(match, player), {}, wanted_m);
}

std::optional<Vec3> FloorForMonster(Match& match, EntityId player, Vec3 wanted_m) {
  const State& state = match.state;
  return NearestThat(SpotsOf(match, player), wanted_m, [&](Vec3 spot_m) {
    const auto any_within = [spot_m](const auto& table, double distance_m) {
      return std::any_of(table.begin(), table.end(), [&](const auto& row) {
        return Length(Horizontal(row.value.feet_m - spot_m)) < distance_m;
      });
    };
    if (any_within(state.stances, kNearestArrivalM) ||
        any_within(state.monsters, kBetweenMonstersM)) {
      return false;
    }
    // It is wider than a person, and is not to arrive perched on the furniture beside the spot.
    const std::optional<Vec3> feet_m =
        match.rules.terrain.Stand(spot_m, match.rules.monster_walker);
    return feet_m && feet_m->z - spot_m.z < 0.1;
  });
}

}  // namespace afield::shooter

#include "stocking.h"

#include <algorithm>
#include <set>

#include "afield/keep_out.h"
#include "afield/text.h"
#include "walking_reach.h"

namespace afield {
namespace {

std::string TextProperty(const EntityDraft& entity, std::string_view key) {
  const Value* value = entity.properties.Find(key);
  return value != nullptr ? *value->text() : "";
}

void DropLooseTeleporters(LevelDraft& level) {
  std::set<std::string> destinations;
  for (const EntityDraft& entity : level.entities) {
    if (entity.entity_class == "destination") destinations.insert(TextProperty(entity, "id"));
  }
  std::erase_if(level.entities, [&](const EntityDraft& entity) {
    if (entity.entity_class != "teleporter" ||
        destinations.contains(TextProperty(entity, "target")))
      return false;
    level.unsupported.Add(Cat(entity.source, " that leads to no destination"), entity.place);
    return true;
  });
}

void DropLooseTargets(LevelDraft& level) {
  std::set<std::string> ids = {""};
  for (const EntityDraft& entity : level.entities) ids.insert(TextProperty(entity, "id"));
  for (EntityDraft& entity : level.entities) {
    if (ids.contains(TextProperty(entity, "target"))) continue;
    entity.properties.Merge(Value::Object{{"target", Value()}});
    level.unsupported.Add(Cat("target of ", entity.source, " that is no door or trigger"),
                          entity.place);
  }
}

// Nobody who really walks is carried by a teleporter or a lift, so the map's own start can be a
// dead end for them. It stays first for those who steer, if there is anything to carry them.
void LeaveDeadEnd(LevelDraft& level) {
  constexpr size_t kMuchMore = 3;
  std::vector<EntityDraft*> starts;
  std::vector<Vec3> places_m;
  for (EntityDraft& entity : level.entities) {
    if (entity.entity_class == "start") {
      starts.push_back(&entity);
    } else if (entity.stature) {
      places_m.push_back(entity.position_m);
    }
  }
  if (starts.size() < 2 || starts.front()->source.empty()) return;
  WalkingReach reach(level);
  const size_t own = reach.Count(starts.front()->position_m, places_m);
  EntityDraft* best = nullptr;
  size_t most = kMuchMore * own;
  for (size_t i = 1; i < starts.size() && most < places_m.size(); ++i) {
    const size_t count = reach.Count(starts[i]->position_m, places_m);
    if (count <= most) continue;
    best = starts[i];
    most = count;
  }
  if (best == nullptr) return;
  level.changed.Add(
      Cat("play on foot begins at the ", best->source, " that leads to ", most, " of ",
          places_m.size(), " monsters and items, as the first start leads to ", own),
      best->place);
  best->is_spare = false;
  level.start_m = best->position_m;
  level.start_yaw_deg = best->yaw_deg;
  const bool carries =
      std::any_of(level.entities.begin(), level.entities.end(), [](const EntityDraft& entity) {
        return entity.entity_class == "teleporter" || entity.entity_class == "lift" ||
               entity.entity_class == "pusher";
      });
  if (!carries) std::rotate(starts.front(), best, best + 1);
}

void DealEasiestNearest(Vec3 start_m, std::vector<EntityDraft*> monsters) {
  std::vector<std::string_view> classes;
  for (const std::string_view kind : {"grunt", "dog", "zombie", "knight", "enforcer", "ogre"}) {
    for (const EntityDraft* monster : monsters) {
      if (monster->entity_class == kind) classes.push_back(kind);
    }
  }
  std::stable_sort(monsters.begin(), monsters.end(), [start_m](const auto* a, const auto* b) {
    return Distance(a->position_m, start_m) < Distance(b->position_m, start_m);
  });
  for (size_t i = 0; i < classes.size(); ++i) monsters[i]->entity_class = classes[i];
}

// A beginner cannot fight several at once from different sides. So on real ground only the first
// monster stays within sight or hearing of the start. With no room farther off, the rest lie low.
void SpareTheStart(const Stock& monsters, LevelDraft& level) {
  constexpr double kQuietM = 35;
  constexpr double kApartM = 9;  // Beyond each other's call.
  constexpr int kBearings = 36;
  constexpr int kRings = 4;
  if (level.open_ground_m.empty()) return;
  Level open;
  open.boundary_m = level.open_ground_m;
  const KeepOut beyond(open);
  const auto has_room = [&](Vec3 at_m) {
    return !beyond.Near(at_m) &&
           std::none_of(level.entities.begin(), level.entities.end(), [at_m](const auto& other) {
             return Distance(other.position_m, at_m) < kApartM;
           });
  };
  const auto room_towards = [&](double yaw_rad) -> std::optional<Vec3> {
    for (int i = 0; i < kRings * kBearings; ++i) {
      const int ring = kRings - i / kBearings;
      const Vec3 way = Quat::FromYawPitchRoll(yaw_rad + 2 * kPi * i / kBearings) * kForward;
      const Vec3 exact_m = level.start_m + way * (kQuietM + ring * kApartM);
      const Vec3 at_m{std::round(exact_m.x * 100) / 100, std::round(exact_m.y * 100) / 100};
      if (has_room(at_m)) return at_m;
    }
    return std::nullopt;
  };
  std::vector<EntityDraft*> placed;
  for (EntityDraft& entity : level.entities) {
    const Vec3 away_m = entity.position_m - level.start_m;
    if (std::count(monsters.deck.begin(), monsters.deck.end(), entity.entity_class) == 0) continue;
    placed.push_back(&entity);
    if (placed.size() == 1 || Length(away_m) > kQuietM) continue;
    const double yaw_rad = Atan2(away_m.y, away_m.x);
    if (const std::optional<Vec3> at_m = room_towards(yaw_rad)) {
      entity.position_m = *at_m;
    } else {
      entity.yaw_deg = std::round(Degrees(yaw_rad));
      entity.properties["ambush"] = true;
    }
  }
  DealEasiestNearest(level.start_m, std::move(placed));
}

}  // namespace

Stocking ShooterStocking() {
  const Stock monsters{.noun = "monster",
                       .deck = {"grunt", "dog", "knight", "grunt", "enforcer", "ogre", "zombie",
                                "grunt", "dog", "knight"},
                       .nearest_m = 15,
                       .welcome_m = 28};
  const Stock items{.noun = "item",
                    .deck = {"health", "shells", "super_shotgun", "armour", "nailgun", "nails",
                             "health", "shells", "health", "grenade_launcher", "shells", "rockets",
                             "rocket_launcher", "nails"},
                    .density = 1.5,
                    .others = {"gold_key", "silver_key", "invulnerability", "shotgun"}};
  return {.game = "shooter",
          .stocks = {monsters, items},
          .start_class = "start",
          .from_quake = FromQuake,
          .finish = [monsters](LevelDraft& level) {
            level.settings["mode"] = level.for_deathmatch ? "deathmatch" : "solo";
            LinkDoors(level);
            DropLooseTeleporters(level);
            DropLooseTargets(level);
            LeaveDeadEnd(level);
            SpareTheStart(monsters, level);
          }};
}

}  // namespace afield

#include "io/levels/maps/quake_level.h"

#include <algorithm>
#include <set>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/levels/maps/quake_entities.h"
#include "io/levels/maps/quake_geometry.h"
#include "io/levels/maps/walking_reach.h"

namespace afield {
namespace {

constexpr uint32_t kUnlinkedDoorFlag = 4;
// In the map's units.
constexpr double kOriginAboveFeet = 24;

bool IsWorldClass(std::string_view name) {
  return name == "worldspawn" || name == "func_group" ||
         (name.starts_with("func_detail") && name != "func_detail_illusionary");
}

bool IsDeathmatchMap(const QuakeMap& map) {
  int starts = 0;
  for (const QuakeEntity& entity : map.entities) {
    if (entity.classname.starts_with("monster_")) return false;
    if (entity.classname == "info_player_deathmatch") ++starts;
  }
  return starts > 1;
}

bool HasSoloStart(const QuakeMap& map) {
  return std::any_of(map.entities.begin(), map.entities.end(), [](const QuakeEntity& entity) {
    return entity.classname == "info_player_start" || entity.classname == "info_player_coop";
  });
}

std::string TextProperty(const EntityDraft& entity, std::string_view key) {
  const Value* value = entity.properties.Find(key);
  return value != nullptr ? *value->text() : "";
}

class MapConverter {
 public:
  MapConverter(std::string_view path, double metres_per_unit)
      : path_(path), scale_(metres_per_unit), geometry_(metres_per_unit, level_.unsupported) {}

  absl::StatusOr<LevelDraft> Convert(const QuakeMap& map) && {
    level_.format = map.valve_220 ? "Quake map (Valve 220)" : "Quake map (standard)";
    level_.mode = IsDeathmatchMap(map) ? "deathmatch" : "solo";
    deathmatch_starts_ = IsDeathmatchMap(map) || !HasSoloStart(map);
    for (const QuakeEntity& entity : map.entities) {
      removable_.insert(QuakeKeys(entity, path_).Text("killtarget"));
    }
    removable_.erase("");
    for (const QuakeEntity& entity : map.entities) {
      QuakeKeys keys(entity, path_);
      if (IsInThisMode(keys) && Add(keys)) keys.ListUnread(level_.unsupported);
      AFIELD_RETURN_IF_ERROR(keys.status());
    }
    LinkDoors();
    DropLooseTargets();
    level_.geometry = geometry_.TakeChunks();
    if (level_.geometry.empty()) {
      return BadInput(path_, ":", map.entities.front().line,
                      ": the map has no solid brush. Give it at least a floor.");
    }
    AddGroundIfMissing();
    pending_.insert(pending_.end(), spare_starts_.begin(), spare_starts_.end());
    PlaceEntities();
    LeaveDeadEnd();
    ChooseStart();
    for (Pending& entity : pending_) {
      if (!entity.is_spare) level_.entities.push_back(std::move(entity.draft));
    }
    return std::move(level_);
  }

 private:
  struct Pending {
    EntityDraft draft;
    std::string classname;
    std::string place;
    std::optional<Stature> stature{};  // If it is to be set down on the floor.
    Bounds linking_box_m{};            // If it is a door that moves with those it touches.
    bool is_spare = false;             // A start that is used only if the map's own is a dead end.
  };

  bool IsInThisMode(QuakeKeys& keys) {
    const bool deathmatch = level_.mode == "deathmatch";
    keys.Flag(256 | 512 | 1024 | 2048);
    const bool absent = keys.Flag(deathmatch ? 2048 : 512) ||
                        (keys.classname().starts_with("info_player_") &&
                         (keys.classname() == "info_player_deathmatch") != deathmatch_starts_);
    if (absent) {
      level_.unsupported.Add(Cat(keys.classname(), " that is not meant for ",
                                 deathmatch ? "deathmatch" : "solo play on normal difficulty"),
                             keys.place());
    }
    return !absent;
  }

  // Returns whether the entity was of use.
  bool Add(QuakeKeys& keys) {
    if (AddFixed(keys) || AddStanding(keys) || AddBox(keys)) return true;
    if (keys.classname() == "info_teleport_destination") AddSpareStart(keys);
    level_.unsupported.Add(keys.classname().empty() ? "entity with no classname" : keys.classname(),
                           keys.place());
    return false;
  }

  bool AddFixed(QuakeKeys& keys) {
    const std::string& name = keys.classname();
    if (name == "worldspawn") {
      level_.description = keys.Text("message");
      keys.Text("mapversion");
    } else if (name == "func_plat") {
      level_.unsupported.Add("movement of func_plat, which stays at its top", keys.place());
    } else if (!IsWorldClass(name) && name != "func_bossgate" &&
               (name != "func_wall" || removable_.contains(keys.Text("targetname")))) {
      return false;
    }
    geometry_.Add(keys.entity(), IsWorldClass(name));
    return true;
  }

  bool AddStanding(QuakeKeys& keys) {
    std::optional<StandingEntity> entity = ToStandingEntity(keys, scale_, level_.changed);
    if (!entity) return false;
    // The first start is the first player's.
    pending_.insert(keys.classname() == "info_player_start" ? pending_.begin() : pending_.end(),
                    {std::move(entity->draft), keys.classname(), keys.place(), entity->stature});
    return true;
  }

  void AddSpareStart(QuakeKeys& keys) {
    const Vec3 centre_m = (keys.Vector("origin") + kUp * kOriginAboveFeet) * scale_;
    spare_starts_.push_back({{"start", centre_m, keys.YawDeg()},
                             keys.classname(),
                             keys.place(),
                             kPersonStature,
                             {},
                             true});
  }

  bool AddBox(QuakeKeys& keys) {
    const std::string& name = keys.classname();
    const std::vector<Brush> brushes = geometry_.BrushesOf(keys.entity());
    Bounds box_m;
    for (const Brush& brush : brushes) {
      box_m.Add(brush.bounds_m.low);
      box_m.Add(brush.bounds_m.high);
    }
    if (box_m.empty()) {
      if (name != "trigger_relay" && name != "trigger_counter") return false;
      box_m.Add(keys.Vector("origin") * scale_);
    }
    std::optional<EntityDraft> draft = name == "func_wall"
                                           ? ToSinkingWall(keys, box_m)
                                           : ToBoxEntity(keys, box_m, scale_, level_.changed);
    if (!draft) return false;
    if (name == "func_wall") level_.changed.Add("removable func_wall became a door", keys.place());
    if (brushes.size() > 1 || (brushes.size() == 1 && !brushes.front().IsBox())) {
      level_.changed.Add(Cat(name, " became the box around its brushes"), keys.place());
    }
    if (name.starts_with("func_")) geometry_.AddObstacle(Brush::FromBox(box_m));
    const bool links = name == "func_door" && !keys.Flag(kUnlinkedDoorFlag);
    pending_.push_back({*std::move(draft), name, keys.place(), {}, links ? box_m : Bounds{}});
    return true;
  }

  // Doors that touch are leaves of one door, so what opens any of them opens all.
  void LinkDoors() {
    std::vector<Pending*> doors;
    for (Pending& entity : pending_) {
      if (!entity.linking_box_m.empty()) doors.push_back(&entity);
    }
    for (bool spread = true; spread;) {
      spread = false;
      for (const Pending* from : doors) {
        for (Pending* to : doors) {
          if (!from->linking_box_m.Meets(to->linking_box_m, scale_)) continue;
          for (const std::string_view key : {"id", "key", "shootable"}) {
            const Value* value = from->draft.properties.Find(key);
            if (value == nullptr || to->draft.properties.Find(key) != nullptr) continue;
            to->draft.properties[key] = *value;
            spread = true;
          }
        }
      }
    }
  }

  void DropLooseTargets() {
    std::set<std::string> ids = {""};
    for (const Pending& entity : pending_) ids.insert(TextProperty(entity.draft, "id"));
    for (Pending& entity : pending_) {
      if (ids.contains(TextProperty(entity.draft, "target"))) continue;
      entity.draft.properties.Merge(Value::Object{{"target", Value()}});
      level_.unsupported.Add(Cat("target of ", entity.classname, " that is no door or trigger"),
                             entity.place);
    }
  }

  // Returns whether it found room.
  bool SetDown(Pending& entity) {
    constexpr double kNoticeableM = 0.5;
    if (!entity.stature) return true;
    Vec3& position_m = entity.draft.position_m;
    const std::optional<Vec3> feet_m =
        FindStandingRoom(geometry_.solids(), position_m, *entity.stature);
    if (!feet_m && !entity.is_spare) {
      level_.unsupported.Add(Cat(entity.classname, " with no room to stand on a floor"),
                             entity.place);
    }
    if (!feet_m) return false;
    if (!entity.is_spare && Length(Horizontal(*feet_m - position_m)) > kNoticeableM) {
      level_.changed.Add(Cat(entity.classname, " was moved to where it can stand"), entity.place);
    }
    position_m = *feet_m;
    return true;
  }

  void PlaceEntities() {
    std::vector<Pending> placed;
    for (Pending& entity : pending_) {
      if (SetDown(entity)) placed.push_back(std::move(entity));
    }
    pending_ = std::move(placed);
  }

  // A map for the outdoors may have only buildings, and leave the floor to the real world.
  void AddGroundIfMissing() {
    const auto first = std::find_if(pending_.begin(), pending_.end(),
                                    [](const Pending& entity) { return entity.stature; });
    if (first == pending_.end() || IsOverASolid(geometry_.solids(), first->draft.position_m))
      return;
    Bounds built_m;
    for (const Brush& solid : geometry_.solids()) built_m.Add(solid.bounds_m.low);
    const double origin_m = first->draft.position_m.z;
    const double ground_m =
        built_m.low.z <= origin_m ? built_m.low.z : origin_m - kOriginAboveFeet * scale_;
    level_.ground_m = ground_m;
    geometry_.AddObstacle(Brush::FromBox(
        {{-kLevelReachM, -kLevelReachM, ground_m - 1}, {kLevelReachM, kLevelReachM, ground_m}}));
    level_.changed.Add(Cat(first->classname, " has no floor, so the level has an endless ground"),
                       first->place);
  }

  // Nobody is carried by a teleporter or a lift, so the map's own start can be a dead end.
  void LeaveDeadEnd() {
    constexpr size_t kMuchMore = 3;
    std::vector<Pending*> starts;
    std::vector<Vec3> places_m;
    for (Pending& entity : pending_) {
      if (entity.draft.entity_class == "start") {
        starts.push_back(&entity);
      } else if (entity.stature) {
        places_m.push_back(entity.draft.position_m);
      }
    }
    if (starts.size() < 2 || starts.front()->is_spare) return;
    const size_t own = CountWithinWalkingReach(level_, starts.front()->draft.position_m, places_m);
    Pending* best = nullptr;
    size_t most = kMuchMore * own;
    for (size_t i = 1; i < starts.size() && most < places_m.size(); ++i) {
      const size_t count = CountWithinWalkingReach(level_, starts[i]->draft.position_m, places_m);
      if (count <= most) continue;
      best = starts[i];
      most = count;
    }
    if (best == nullptr) return;
    level_.changed.Add(
        Cat("play begins at the ", best->classname, " that leads on foot to ", most, " of ",
            places_m.size(), " monsters and items, as the first start leads to ", own),
        best->place);
    best->is_spare = false;
    std::rotate(starts.front(), best, best + 1);
  }

  void ChooseStart() {
    const auto start = std::find_if(pending_.begin(), pending_.end(), [](const Pending& entity) {
      return entity.draft.entity_class == "start" && !entity.is_spare;
    });
    if (start != pending_.end()) {
      level_.start_m = start->draft.position_m;
      level_.start_yaw_deg = start->draft.yaw_deg;
      return;
    }
    level_.changed.Add("there is no usable info_player_start, so play begins on the lowest floor");
    level_.start_m = LowestStandingRoom(geometry_.solids(), kPersonStature).value_or(Vec3{});
    level_.start_yaw_deg = 0;
    level_.entities.push_back({"start", level_.start_m});
  }

  std::string_view path_;
  double scale_;
  LevelDraft level_;
  QuakeGeometry geometry_;
  std::set<std::string> removable_;
  bool deathmatch_starts_ = false;
  std::vector<Pending> pending_;
  std::vector<Pending> spare_starts_;
};

}  // namespace

absl::StatusOr<LevelDraft> QuakeLevel(const QuakeMap& map, std::string_view path,
                                      double metres_per_unit) {
  return MapConverter(path, metres_per_unit).Convert(map);
}

}  // namespace afield

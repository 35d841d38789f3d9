#include "io/worlds/quake_level.h"

#include <algorithm>
#include <set>

#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "io/worlds/quake_entities.h"
#include "io/worlds/quake_geometry.h"

namespace afield {
namespace {

constexpr uint32_t kUnlinkedDoorFlag = 4;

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
    PlaceEntities();
    ChooseStart();
    level_.geometry = std::move(geometry_).Finish();
    if (level_.geometry.empty()) {
      return BadInput(path_, ":", map.entities.front().line,
                      ": the map has no solid brush. Give it at least a floor.");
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
  };

  bool IsInThisMode(QuakeKeys& keys) {
    const bool deathmatch = level_.mode == "deathmatch";
    keys.Flag(256 | 512 | 1024 | 2048);
    const bool absent = keys.Flag(deathmatch ? 2048 : 512) ||
                        (keys.classname().starts_with("info_player_") &&
                         (keys.classname() == "info_player_deathmatch") != deathmatch);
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

  void PlaceEntities() {
    constexpr double kNoticeableM = 0.5;
    for (Pending& entity : pending_) {
      if (entity.stature) {
        Vec3& position_m = entity.draft.position_m;
        const std::optional<Vec3> feet_m =
            FindStandingRoom(geometry_.solids(), position_m, *entity.stature);
        if (!feet_m) {
          level_.unsupported.Add(Cat(entity.classname, " with no room to stand on a floor"),
                                 entity.place);
          continue;
        }
        if (Length(Horizontal(*feet_m - position_m)) > kNoticeableM) {
          level_.changed.Add(Cat(entity.classname, " was moved to where it can stand"),
                             entity.place);
        }
        position_m = *feet_m;
      }
      level_.entities.push_back(std::move(entity.draft));
    }
  }

  void ChooseStart() {
    const auto is_start = [](const EntityDraft& entity) { return entity.entity_class == "start"; };
    const auto start = std::find_if(level_.entities.begin(), level_.entities.end(), is_start);
    if (start != level_.entities.end()) {
      level_.start_m = start->position_m;
      level_.start_yaw_deg = start->yaw_deg;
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
  std::vector<Pending> pending_;
};

}  // namespace

absl::StatusOr<LevelDraft> QuakeLevel(const QuakeMap& map, std::string_view path,
                                      double metres_per_unit) {
  return MapConverter(path, metres_per_unit).Convert(map);
}

}  // namespace afield

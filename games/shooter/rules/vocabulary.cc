#include "vocabulary.h"

namespace afield::shooter {

Vocabulary FixedVocabulary() {
  return {
      .events = {{"round_started", {"round"}},
                 {"round_ended", {"round", "reason", "score", "winner"}},
                 {"spawned", {"health", "armour"}},
                 {"fired",
                  {"weapon", "shot", "role", "from_m", "direction", "range_m", "radius_m",
                   "pellets", "spread_across", "spread_up", "velocity_mps", "gravity_mps2",
                   "rewind_s", "blast_m", "ammo", "ammo_used"}},
                 {"misfired", {"reason"}},
                 {"switched_weapon", {"weapon"}},
                 {"shot_hit",
                  {"weapon", "shot", "aimed_by", "aim_age_s", "aim_quality", "miss_m", "point_m",
                   "distance_m", "pellets", "damage"}},
                 {"shot_missed",
                  {"weapon", "shot", "aimed_by", "aim_age_s", "aim_quality", "miss_m", "target_m",
                   "blocked_by", "stopped_by", "point_m", "distance_m"}},
                 {"exploded", {"weapon", "point_m"}},
                 {"damaged",
                  {"weapon", "damage", "health_lost", "health", "armour_lost", "armour"}},
                 {"killed", {"weapon", "position_m"}},
                 {"picked_up",
                  {"item", "health_gained", "armour_gained", "ammo", "ammo_gained", "position_m",
                   "reach_m"}},
                 {"alerted", {"cause"}},
                 {"attacked", {"weapon"}},
                 {"flinched"},
                 {"left_out", {"class", "position_m"}},
                 {"door_opened"},
                 {"door_closed"},
                 {"button_pressed"},
                 {"triggered", {"message"}},
                 {"reached_goal"}},
      .entity_classes = {"start", "crate", "door", "button", "trigger", "goal"},
      .actions = {"fire", "next_weapon", "restart", "previous_weapon", "jump"},
      .axes = {"forward", "left", "turn"},
      .texts = {{"aimed_by", {"gun", "head"}},
                {"aim_quality", {"lost", "predicted", "interpolated", "measured"}},
                {"alerted.cause", {"sight", "call", "sound", "pain", "arrival"}},
                {"misfired.reason",
                 {"round_over", "dead", "tracking_lost", "no_ammo", "in_wall", "gun_in_wall"}},
                {"round_ended.reason", {"score_limit", "time_limit", "defeat", "cleared", "goal"}},
                {"weapon", {"hazard", "door"}}}};
}

void AddNamesOf(const Content& content, Vocabulary& vocabulary) {
  for (const MonsterKind& kind : content.monsters) vocabulary.entity_classes.push_back(kind.name);
  for (const ItemKind& kind : content.items) vocabulary.entity_classes.push_back(kind.name);
  const auto list = [&vocabulary](const std::string& field, const auto& kinds) {
    for (const auto& kind : kinds) vocabulary.texts[field].push_back(kind.name);
  };
  list("weapon", content.weapons);
  list("item", content.items);
  list("ammo", content.ammo);
  list("class", content.monsters);
  for (EventType& type : vocabulary.events) {
    if (type.name != "spawned") continue;
    for (const AmmoKind& ammo : content.ammo) type.fields.push_back(ammo.name);
  }
}

}  // namespace afield::shooter

#include "state.h"

namespace afield::shooter {
namespace {

// No run counts this far. A forged tally beyond it could overflow.
constexpr int kMostTally = 100'000'000;

}  // namespace

void SeenHold::Visit(StateVisitor& state) {
  state.Field("behind", behind);
  state.Field("longest", longest);
  state.Field("worked_to", worked_to);
}

void Fighter::Visit(StateVisitor& state) {
  state.Field("number", number);
  state.Field("health", health);
  state.Field("armour", armour);
  state.Field("absorbs", absorbs);
  state.Field("ammo", ammo);
  state.Field("weapons", weapons);
  state.Field("weapon", weapon);
  state.Field("ready_at", ready_at);
  state.Field("trigger_held", trigger_held);
  state.Field("seen_hold", seen_hold);
  state.Field("shots", shots, 0, int64_t{kMostTally} * kMostTally);
  state.Field("fired_at", fired_at);
  state.Field("fired_weapon", fired_weapon);
  state.Field("hurt_at", hurt_at);
  state.Field("invulnerable_until", invulnerable_until);
  state.Field("protected_until", protected_until);
  state.Field("restart_held_since", restart_held_since);
  state.Field("score", score, -kMostTally, kMostTally);
  state.Field("kills", kills, 0, kMostTally);
  state.Field("deaths", deaths, 0, kMostTally);
}

void Stance::Visit(StateVisitor& state) {
  state.Field("tracked", tracked);
  state.Field("head_m", head_m);
  state.Field("feet_m", feet_m);
  state.Field("reach_m", reach_m);
  state.Field("in_wall", in_wall);
  state.Field("clear_m", clear_m);
  state.Field("lands_at", lands_at);
  state.Field("take_off_head_m", take_off_head_m);
}

void Caution::Visit(StateVisitor& state) {
  state.Field("kind", kind);
  state.Field("inside", inside);
  state.Field("on_footway", on_footway);
  state.Field("edge_m", edge_m);
}

void Safety::Visit(StateVisitor& state) {
  state.Field("awaits", awaits);
  state.Field("caution", caution);
  state.Field("attended", attended);
  state.Field("has_trigger", has_trigger);
  state.Field("has_receiver", has_receiver);
  state.Field("first_tracked", first_tracked);
  state.Field("calm_until", calm_until);
}

void Monster::Visit(StateVisitor& state) {
  state.Field("kind", kind);
  state.Field("def", def);
  state.Field("phase", phase);
  state.Field("health", health);
  state.Field("doing", doing);
  state.Field("since", since);
  state.Field("feet_m", feet_m);
  state.Field("yaw_rad", yaw_rad);
  state.Field("moving", moving);
  state.Field("wary", wary);
  state.Field("enemy", enemy);
  state.Field("enemy_seen_at", enemy_seen_at);
  state.Field("attack", attack);
  state.Field("attack_ready_at", attack_ready_at);
  state.Field("flinch_ready_at", flinch_ready_at);
}

void Item::Visit(StateVisitor& state) {
  state.Field("kind", kind);
  state.Field("def", def);
  state.Field("position_m", position_m);
  state.Field("there_from", there_from);
  state.Field("brought", brought);
}

void Crate::Visit(StateVisitor& state) { state.Field("roams", roams); }

void Mechanism::Visit(StateVisitor& state) {
  state.Field("def", def);
  state.Field("active", active);
  state.Field("since", since);
  state.Field("count", count);
  state.Field("travel", travel);
}

void Signal::Visit(StateVisitor& state) {
  state.Field("due", due);
  state.Field("id", id);
  state.Field("cause", cause);
}

void Shot::Visit(StateVisitor& state) {
  state.Field("shooter", shooter);
  state.Field("weapon", weapon);
  state.Field("time", time);
  state.Field("seen", seen);
  state.Field("aim", aim);
  state.Field("number", number);
  state.Field("by_gun", by_gun);
  state.Field("aim_age", aim_age);
  state.Field("aim_quality", aim_quality);
}

void NearMiss::Visit(StateVisitor& state) {
  state.Field("target", target);
  state.Field("gap_m", gap_m);
}

void Projectile::Visit(StateVisitor& state) {
  state.Field("shot", shot);
  state.Field("time", time);
  state.Field("position_m", position_m);
  state.Field("velocity_mps", velocity_mps);
  state.Field("nearest", nearest);
}

void Trail::Visit(StateVisitor& state) { state.Field("steps_m", steps_m); }

void Roamer::Visit(StateVisitor& state) {
  state.Field("was_at_m", was_at_m);
  state.Field("velocity_mps", velocity_mps);
  state.Field("began_at", began_at);
  state.Field("waves", waves, 0, kMostTally);
  state.Field("wave_at", wave_at);
  state.Field("last_wave_at", last_wave_at);
  state.Field("wave_size", wave_size);
  state.Field("supply_at", supply_at);
  state.Field("supply", supply);
  state.Field("supply_away_m", supply_away_m);
  state.Field("crates_at", crates_at);
}

void Round::Visit(StateVisitor& state) {
  state.Field("number", number, 0, kMostTally);
  state.Field("waiting", waiting);
  state.Field("started_at", started_at);
  state.Field("ended_at", ended_at);
  state.Field("walk_back", walk_back);
  state.Field("keys", keys);
  state.Field("deaths", deaths, 0, kMostTally);
  state.Field("unclaimed", unclaimed, 0, kMostTally);
}

void State::Visit(StateVisitor& state) {
  state.Field("round", round);
  state.Field("fighters", fighters);
  state.Field("stances", stances);
  state.Field("safeties", safeties);
  state.Field("trails", trails);
  state.Field("steering", steering);
  state.Field("monsters", monsters);
  state.Field("routes", routes);
  state.Field("items", items);
  state.Field("crates", crates);
  state.Field("mechanisms", mechanisms);
  state.Field("signals", signals);
  state.Field("projectiles", projectiles);
  state.Field("roamers", roamers);
  state.Field("roaming_random", roaming_random);
  state.Field("cues", cues);
}

}  // namespace afield::shooter

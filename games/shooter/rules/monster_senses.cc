#include "monster_senses.h"

#include "targets.h"

namespace afield::shooter {
namespace {

bool Listens(View view, const Monster& monster) {
  return monster.doing == Monster::Doing::kIdle &&
         (!monster.def || monster.wary || !view.rules.layout.monsters[*monster.def].ambush);
}

bool Sees(View view, const Monster& monster, EntityId player, const Stance& stance) {
  const Senses& senses = view.rules.content.senses;
  const Vec3 offset_m = stance.feet_m - monster.feet_m;
  if (Dot(offset_m, offset_m) > senses.sight_m * senses.sight_m || !InPlay(view, player)) {
    return false;
  }
  if (!monster.wary && Length(offset_m) > senses.near_m) {
    const Vec3 ahead{Cos(monster.yaw_rad), Sin(monster.yaw_rad)};
    if (Dot(ahead, Normalized(Horizontal(offset_m))) < senses.view_cosine) return false;
  }
  return VisiblePoint(view, EyeOf(view, monster), player, BodyPart::kHead, view.world.now())
      .has_value();
}

}  // namespace

Vec3 EyeOf(View view, const Monster& monster) {
  return monster.feet_m + kUp * (0.8 * view.rules.content.monsters[monster.kind].height_m);
}

void LookForPlayers(Match& match, EntityId id, const Monster& monster) {
  EntityId nearest;
  const auto rank = [&monster](const Stance& stance) {
    return std::tuple(Distance(stance.feet_m, monster.feet_m), PlaceOrder(stance.feet_m));
  };
  for (const auto& [player, stance] : match.state.stances) {
    if (nearest && rank(stance) >= rank(*match.state.stances.Find(nearest))) continue;
    if (Sees(match, monster, player, stance)) nearest = player;
  }
  if (!nearest) return;
  TurnOn(match, id, nearest, "sight");
  for (const auto& [other_id, other] : match.state.monsters) {
    if (Listens(match, other) &&
        Distance(other.feet_m, monster.feet_m) <= match.rules.content.senses.call_m &&
        InSight(match, EyeOf(match, other), EyeOf(match, monster))) {
      TurnOn(match, other_id, nearest, "call");
    }
  }
}

void MakeNoise(Match& match, EntityId player, Vec3 at_m) {
  const Senses& senses = match.rules.content.senses;
  for (const auto& [id, monster] : match.state.monsters) {
    const double distance_m = Distance(monster.feet_m, at_m);
    if (distance_m > senses.hearing_m || !Listens(match, monster)) continue;
    if (distance_m <= senses.muffled_hearing_m || InSight(match, EyeOf(match, monster), at_m)) {
      TurnOn(match, id, player, "sound");
    }
  }
}

void TurnOn(Match& match, EntityId id, EntityId enemy, std::string_view cause) {
  Monster& monster = *match.state.monsters.Edit(id);
  monster.enemy_seen_at = match.now;
  if (monster.enemy == enemy) return;
  monster.enemy = enemy;
  monster.wary = true;
  if (monster.doing == Monster::Doing::kIdle) {
    monster.doing = Monster::Doing::kChasing;
    monster.since = match.now;
    match.state.cues.Sound(match.now, match.rules.content.monsters[monster.kind].name,
                           monster.feet_m);
  }
  match.world.Raise(Event("alerted", id, enemy).With("cause", cause));
}

}  // namespace afield::shooter

#include "damage.h"

#include "mechanisms.h"
#include "monsters.h"
#include "targets.h"

namespace afield::shooter {
namespace {

Event Damaged(const Blow& blow, int health_lost, int health) {
  return Event("damaged", blow.attacker, blow.target)
      .With("weapon", blow.weapon)
      .With("damage", blow.damage)
      .With("health_lost", health_lost)
      .With("health", health);
}

void CreditDeath(Match& match, const Blow& blow) {
  State& state = match.state;
  const bool of_player = state.fighters.Find(blow.target) != nullptr;
  ++state.round.deaths;
  Fighter* killer = blow.attacker != blow.target ? state.fighters.Edit(blow.attacker) : nullptr;
  if (killer != nullptr) {
    ++killer->kills;
    if (of_player || !match.rules.settings.competitive()) {
      killer->score += Hostile(match, blow.attacker, blow.target) ? 1 : -1;
    }
  } else {
    ++state.round.unclaimed;
  }
  if (Fighter* victim = state.fighters.Edit(blow.target)) {
    ++victim->deaths;
    if (killer == nullptr && match.rules.settings.competitive()) --victim->score;
  }
  const Vec3 at_m = match.world.PoseOf(blow.target).position_m;
  match.world.Raise(Event("killed", blow.attacker, blow.target)
                        .With("weapon", blow.weapon)
                        .With("position_m", at_m));
  match.state.cues.Sound(match.now, "death", at_m);
}

void HurtPlayer(Match& match, const Blow& blow) {
  if (match.state.round.ended_at ||
      IsInvulnerable(match, *match.state.fighters.Find(blow.target))) {
    return;
  }
  Fighter& fighter = *match.state.fighters.Edit(blow.target);
  // Rounded up, but not for a product such as 0.3 * 10 that is a rounding error above 3.
  const int share = -static_cast<int>(std::floor(1e-9 - fighter.absorbs * blow.damage));
  const int armour_lost = std::min(fighter.armour, share);
  const int health_lost = std::min(fighter.health, blow.damage - armour_lost);
  fighter.armour -= armour_lost;
  fighter.health -= health_lost;
  fighter.hurt_at = match.now;
  match.world.Raise(Damaged(blow, health_lost, fighter.health)
                        .With("armour_lost", armour_lost)
                        .With("armour", fighter.armour));
  match.state.cues.Sound(match.now, "pain", match.state.stances.Find(blow.target)->head_m);
  if (fighter.alive()) return;
  match.world.SetHitShapes(blow.target, {});
  CreditDeath(match, blow);
}

void HurtMonster(Match& match, const Blow& blow) {
  Monster& monster = *match.state.monsters.Edit(blow.target);
  const int health_lost = std::min(monster.health, blow.damage);
  monster.health -= health_lost;
  match.world.Raise(Damaged(blow, health_lost, monster.health));
  if (monster.health > 0) return ProvokeMonster(match, blow);
  CreditDeath(match, blow);
  FellMonster(match, blow);
}

}  // namespace

void LandBlows(Match& match) {
  std::vector<Blow>& blows = match.pending.blows;
  // Players first, so that a monster's answer to one who dies in this tick is always the same.
  const auto order = [&match](const Blow& blow) {
    return std::tuple(match.state.fighters.Find(blow.target) == nullptr, blow.target, -blow.damage,
                      PlaceOrder(blow.from_m), blow.weapon, blow.attacker);
  };
  std::sort(blows.begin(), blows.end(),
            [&order](const Blow& a, const Blow& b) { return order(a) < order(b); });
  for (const Blow& blow : blows) {
    if (match.state.mechanisms.Find(blow.target) != nullptr) {
      ShootMechanism(match, blow);
    } else if (blow.damage == 0 || !InPlay(match, blow.target)) {
      continue;
    } else if (match.state.fighters.Find(blow.target) != nullptr) {
      HurtPlayer(match, blow);
    } else {
      HurtMonster(match, blow);
    }
  }
  blows.clear();
}

bool IsInvulnerable(View view, const Fighter& fighter) {
  return view.rules.settings.demonstration ||
         view.world.now() < std::max(fighter.invulnerable_until, fighter.protected_until);
}

}  // namespace afield::shooter

#include "shots.h"

#include "monster_senses.h"
#include "outcome.h"
#include "targets.h"

namespace afield::shooter {
namespace {

// A player's first pellet goes where they aim. A monster has no such favour.
Vec3 PelletDirection(const Shot& shot, const Weapon& weapon, int pellet, Random& random) {
  if (pellet == 0 && shot.number != 0) return shot.aim.orientation * kForward;
  const double across = random.Uniform(-1, 1) * weapon.spread_across;
  const double up = random.Uniform(-1, 1) * weapon.spread_up;
  return shot.aim.orientation * Normalized(Vec3{1, across, up});
}

// Drawn from the time alone, so that it matters neither who fires nor who else does.
Random SpreadOf(View view, const Shot& shot) {
  return {view.rules.seed + static_cast<uint64_t>(shot.time.ns), "spread"};
}

void ExplainMiss(View view, const Shot& shot, const std::optional<CastHit>& stop,
                 Outcome& outcome) {
  const double range_m = view.rules.content.weapons[shot.weapon].range_m;
  const Vec3 end_m = shot.aim * (kForward * (stop ? stop->distance_m : range_m));
  outcome.Miss(end_m, NearestTarget(view, shot, shot.aim.position_m, end_m, shot.seen, {}), stop,
               NearestTarget(view, shot, end_m, shot.aim * (kForward * range_m), shot.seen, {}));
}

void CastPellets(Match& match, const Shot& shot, const Weapon& weapon) {
  const Vec3 from_m = shot.aim.position_m;
  Random random = SpreadOf(match, shot);
  Outcome outcome(match, shot);
  std::optional<CastHit> first;
  for (int pellet = 0; pellet < weapon.pellets; ++pellet) {
    const Vec3 direction = PelletDirection(shot, weapon, pellet, random);
    const Vec3 to_m = from_m + direction * weapon.range_m;
    const std::optional<CastHit> hit = match.world.FirstHit({.from_m = from_m,
                                                             .to_m = to_m,
                                                             .radius_m = weapon.radius_m,
                                                             .ignore = shot.shooter,
                                                             .when = shot.seen});
    if (hit) outcome.Strike(*hit, direction, weapon.damage);
    if (pellet > 0) continue;
    first = hit;
    constexpr double kLongestBladeM = 3;
    if (weapon.range_m > kLongestBladeM) {
      match.state.cues.Tracer(match.now, from_m, hit ? hit->point_m : to_m);
    }
  }
  if (!outcome.Land() && shot.number != 0) ExplainMiss(match, shot, first, outcome);
}

Vec3 LaunchVelocity(View view, const Shot& shot, const Weapon& weapon, const Flight& flight) {
  Random random = SpreadOf(view, shot);
  return PelletDirection(shot, weapon, 1, random) * flight.speed_mps +
         shot.aim.orientation * kUp * flight.lift_mps;
}

}  // namespace

void JudgeShots(Match& match) {
  std::vector<Shot>& shots = match.pending.shots;
  std::sort(shots.begin(), shots.end(), [](const Shot& a, const Shot& b) {
    return std::tuple(a.time, PlaceOrder(a.aim.position_m), a.shooter, a.number) <
           std::tuple(b.time, PlaceOrder(b.aim.position_m), b.shooter, b.number);
  });
  for (const Shot& shot : shots) {
    const Weapon& weapon = match.rules.content.weapons[shot.weapon];
    match.state.cues.Sound(match.now, weapon.name, shot.aim.position_m);
    if (shot.number != 0 && weapon.ammo) MakeNoise(match, shot.shooter, shot.aim.position_m);
    if (weapon.projectile) {
      match.state.projectiles.push_back({shot, shot.time, shot.aim.position_m,
                                         LaunchVelocity(match, shot, weapon, *weapon.projectile)});
    } else {
      CastPellets(match, shot, weapon);
    }
  }
  shots.clear();
}

Event Fired(View view, const Shot& shot) {
  const Weapon& weapon = view.rules.content.weapons[shot.weapon];
  const Role role{view.state.fighters.Find(shot.shooter)->number, shot.by_gun ? "gun" : "head"};
  Event fired = Event("fired", shot.shooter)
                    .With("weapon", weapon.name)
                    .With("shot", shot.number)
                    .With("role", role.ToString())
                    .With("from_m", shot.aim.position_m)
                    .With("direction", shot.aim.orientation * kForward)
                    .With("range_m", weapon.range_m);
  if (weapon.radius_m > 0) fired.With("radius_m", weapon.radius_m);
  if (weapon.pellets > 1) {
    fired.With("pellets", weapon.pellets)
        .With("spread_across", weapon.spread_across)
        .With("spread_up", weapon.spread_up);
  }
  if (weapon.projectile) {
    fired.With("velocity_mps", LaunchVelocity(view, shot, weapon, *weapon.projectile));
    if (weapon.projectile->falls) fired.With("gravity_mps2", view.world.level().gravity_mps2);
  } else {
    fired.With("rewind_s", std::min(view.world.now() - shot.seen, World::kHistory).seconds());
  }
  if (weapon.blast) fired.With("blast_m", weapon.blast->radius_m);
  return fired;
}

}  // namespace afield::shooter

#include "shots.h"

#include "damage.h"
#include "mechanisms.h"
#include "monsters.h"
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

// A projectile keeps this far from walls, since a ray can miss a surface that it starts on.
constexpr double kSkinM = 0.01;
constexpr double kRestingMps = 0.5;

// One tick's straight piece of a flight.
struct Leg {
  Vec3 from_m;
  Vec3 to_m;
  Time start;
  Time end;
};

std::optional<CastHit> FirstWall(View view, const Leg& leg) {
  const Vec3 direction = Normalized(leg.to_m - leg.from_m);
  // A door may have slid over it since the last tick.
  if (const EntityId door = BarrierAt(view, leg.from_m)) {
    return CastHit{.entity = door, .point_m = leg.from_m, .normal = -direction};
  }
  if (leg.from_m == leg.to_m) return std::nullopt;
  return view.world.FirstHit({.from_m = leg.from_m,
                              .to_m = leg.to_m + direction * kSkinM,
                              .filter = {.hit_shapes = false}});
}

std::optional<CastHit> FirstCreature(View view, const Shot& shot, const Leg& leg) {
  const double radius_m = view.rules.content.weapons[shot.weapon].radius_m;
  const double length_m = Distance(leg.from_m, leg.to_m);
  std::optional<CastHit> first;
  ForEachTarget(view, [&](EntityId id, Vec3 feet_m, double size_m) {
    if (id == shot.shooter || Distance(leg.from_m, feet_m) > length_m + size_m + radius_m) return;
    const std::span<const HitCapsule> after = view.world.HitShapesOf(id, leg.end);
    const std::span<const HitCapsule> before = view.world.HitShapesOf(id, leg.start);
    const Pose pose_after = view.world.PoseOf(id, leg.end);
    const Pose pose_before = view.world.PoseOf(id, leg.start);
    for (size_t part = 0; part < after.size(); ++part) {
      const HitCapsule to = Placed(pose_after, after[part]);
      const HitCapsule from = part < before.size() ? Placed(pose_before, before[part]) : to;
      const std::optional<double> share = FirstTouch(leg.from_m, leg.to_m, radius_m, from, to);
      if (share && (!first || *share * length_m < first->distance_m)) {
        first = {id, static_cast<int>(part), *share * length_m, Lerp(leg.from_m, leg.to_m, *share)};
      }
    }
  });
  return first;
}

void Explode(Match& match, const Shot& shot, const Blast& blast, Vec3 at_m, EntityId spared,
             Outcome& outcome) {
  const auto reach = [&](EntityId id, Vec3 centre_m) {
    const double distance_m = Distance(at_m, centre_m);
    const double damage =
        (blast.damage - blast.loss_per_m * distance_m) / (id == shot.shooter ? 2 : 1);
    if (id == spared || distance_m > blast.radius_m || damage < 1) return;
    outcome.Scorch(id, centre_m, at_m, static_cast<int>(damage));
  };
  ForEachTarget(match, [&](EntityId id, Vec3 feet_m, double size_m) {
    if (Distance(at_m, feet_m) > blast.radius_m + size_m) return;
    const auto centre_m = AimPoint(match, id, BodyPart::kChest, match.now);
    if (centre_m && VisiblePoint(match, at_m, id, BodyPart::kChest, match.now)) {
      reach(id, *centre_m);
    }
  });
  for (const auto& row : match.state.crates) {
    const Vec3 centre_m = match.world.PoseOf(row.id).position_m;
    if (Distance(at_m, centre_m) <= blast.radius_m && InSight(match, at_m, centre_m)) {
      reach(row.id, centre_m);
    }
  }
  match.state.cues.Explosion(match.now, at_m, blast.radius_m);
  match.state.cues.Sound(match.now, "explosion", at_m);
  match.world.Raise(Event("exploded", shot.shooter)
                        .With("weapon", match.rules.content.weapons[shot.weapon].name)
                        .With("point_m", at_m));
}

void Finish(Match& match, const Projectile& projectile, const std::optional<CastHit>& hit) {
  const Shot& shot = projectile.shot;
  const Weapon& weapon = match.rules.content.weapons[shot.weapon];
  const Vec3 direction = Normalized(projectile.velocity_mps);
  Outcome outcome(match, shot);
  const bool direct = hit && weapon.damage > 0;
  if (direct) outcome.Strike(*hit, direction, weapon.damage);
  if (weapon.blast) {
    Explode(match, shot, *weapon.blast, projectile.position_m, direct ? hit->entity : EntityId{},
            outcome);
  }
  if (outcome.Land() || shot.number == 0) return;
  const Vec3 onward_m = projectile.position_m + direction * weapon.range_m;
  outcome.Miss(projectile.position_m, projectile.nearest, hit,
               NearestTarget(match, shot, projectile.position_m, onward_m, match.now, {}));
}

void Bounce(Projectile& projectile, Vec3 normal, double kept) {
  Vec3& velocity_mps = projectile.velocity_mps;
  velocity_mps = (velocity_mps - normal * (2 * Dot(velocity_mps, normal))) * kept;
  if (Length(velocity_mps) < kRestingMps && normal.z > 0.7) velocity_mps = {};
}

// Returns whether it is still in flight.
bool Fly(Match& match, Projectile& projectile, const Flight& flight) {
  const Shot& shot = projectile.shot;
  const Time spent_at = shot.time + flight.lasts;
  const Time end = std::min(match.now, spent_at);
  const double flown_s = (end - projectile.time).seconds();
  const bool falling = flight.falls && projectile.velocity_mps != Vec3{};
  const Vec3 gained_mps = kUp * (falling ? -match.world.level().gravity_mps2 * flown_s : 0);
  const Leg leg{projectile.position_m,
                projectile.position_m + (projectile.velocity_mps + gained_mps / 2) * flown_s,
                projectile.time, end};

  const std::optional<CastHit> wall = FirstWall(match, leg);
  const std::optional<CastHit> creature = FirstCreature(match, shot, leg);
  const bool meets_creature = creature && (!wall || creature->distance_m < wall->distance_m);
  projectile.time = end;
  projectile.velocity_mps += gained_mps;
  projectile.position_m = leg.to_m;
  if (meets_creature) {
    projectile.position_m = creature->point_m;
  } else if (wall) {
    const double free_m = std::max(0.0, wall->distance_m - kSkinM);
    projectile.position_m = leg.from_m + Normalized(leg.to_m - leg.from_m) * free_m;
  }
  if (shot.number != 0) {
    projectile.nearest =
        NearestTarget(match, shot, leg.from_m, projectile.position_m, end, projectile.nearest);
  }

  if (meets_creature || (wall && !flight.bounce) || end == spent_at) {
    Finish(match, projectile, meets_creature ? creature : wall);
    return false;
  }
  if (wall && flight.bounce) Bounce(projectile, wall->normal, *flight.bounce);
  return true;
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

void FlyProjectiles(Match& match) {
  std::vector<Projectile>& projectiles = match.state.projectiles;
  size_t kept = 0;
  for (Projectile& projectile : projectiles) {
    const std::optional<Flight>& flight =
        match.rules.content.weapons[projectile.shot.weapon].projectile;
    if (flight && Fly(match, projectile, *flight)) projectiles[kept++] = projectile;
  }
  projectiles.resize(kept);
}

void DropProjectiles(Match& match) {
  for (const Projectile& projectile : match.state.projectiles) {
    if (projectile.shot.number == 0) continue;
    Outcome(match, projectile.shot).Miss(projectile.position_m, projectile.nearest, {}, {});
  }
  match.state.projectiles.clear();
}

}  // namespace afield::shooter

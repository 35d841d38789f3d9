#include "afield/text.h"
#include "damage.h"
#include "guns.h"
#include "players.h"
#include "present.h"
#include "rounds.h"

namespace afield::shooter {
namespace {

constexpr Colour kLaser{1, 0.1, 0.1, 0.6};

void AddStatus(std::string_view label, std::string text, Scene& scene) {
  scene.hud.push_back({.label = std::string(label), .text = std::move(text)});
}

void AddGauge(std::string_view label, int value, int full, Scene& scene) {
  scene.hud.push_back({.label = std::string(label),
                       .text = Cat(value),
                       .fill = std::min(1.0, value / static_cast<double>(std::max(full, 1)))});
}

void PresentStatus(View view, const Fighter& fighter, Scene& scene) {
  const Content& content = view.rules.content;
  const Settings& settings = view.rules.settings;
  AddGauge("health", fighter.health, content.player.health, scene);
  AddGauge("armour", fighter.armour, content.player.health, scene);
  AddStatus("weapon", content.weapons[fighter.weapon].name, scene);
  for (size_t i = 0; i < content.ammo.size(); ++i) {
    if (fighter.ammo[i] > 0 || content.weapons[fighter.weapon].ammo == i) {
      AddGauge(content.ammo[i].name, fighter.ammo[i], content.ammo[i].max, scene);
    }
  }
  AddStatus("score", Cat(fighter.score), scene);
  if (settings.mode == Mode::kTeams) {
    AddStatus("team score", Cat(ScoreOfTeam(view, settings.TeamOf(fighter.number))), scene);
  }
  if (settings.time_limit) {
    const Round& round = view.state.round;
    const Duration played = round.ended_at.value_or(view.world.now()) - round.started_at;
    AddStatus("seconds left", Cat(SaturatingCast((*settings.time_limit - played).seconds())),
              scene);
  }
  if ((view.state.round.keys & 1) != 0) AddStatus("key", "silver", scene);
  if ((view.state.round.keys & 2) != 0) AddStatus("key", "gold", scene);
  if (IsInvulnerable(view, fighter)) AddStatus("invulnerable", "", scene);
}

// What a bot needs to know of itself.
void PresentFacts(View view, const Fighter& fighter, Scene& scene) {
  constexpr double kSafeBlastM = 5;
  constexpr double kAxeM = 2;
  const std::string& weapon = view.rules.content.weapons[fighter.weapon].name;
  scene.facts["alive"] = fighter.alive();
  if (weapon.ends_with("launcher")) scene.facts["least_range_m"] = kSafeBlastM;
  if (weapon == "axe") scene.facts["most_range_m"] = kAxeM;
}

// Why the gun does nothing, if it does nothing.
const char* WarningFor(View view, const Fighter& fighter, const Stance& stance) {
  if (!stance.tracked) return "Tracking lost";
  if (MustWalkToStart(view, fighter)) return "Walk to a start";
  if (!fighter.alive()) return "You are dead";
  return stance.in_wall ? "You are in a wall" : nullptr;
}

void PresentGun(View view, EntityId id, const Fighter& fighter, bool own, Scene& scene) {
  const std::optional<Aim> aim = AimOf(view, fighter.number, view.world.now());
  if (!aim || !fighter.alive()) return;
  const Weapon& weapon = view.rules.content.weapons[fighter.weapon];
  scene.models.push_back({.model = weapon.name,
                          .pose = aim->pose,
                          .animation = fighter.shots > 0 ? "fire" : "",
                          .animation_start = fighter.fired_at,
                          .follows = Role{fighter.number, aim->by_gun ? "gun" : "head"}});
  if (!own) return;
  if (!aim->by_gun) scene.hud.push_back({.kind = HudItem::Kind::kCrosshair});
  constexpr double kLaserM = 100;
  const Vec3 from_m = aim->pose.position_m;
  const Vec3 to_m = aim->pose * (kForward * kLaserM);
  const auto hit = view.world.FirstHit({.from_m = from_m, .to_m = to_m, .ignore = id});
  if (aim->by_gun) {
    scene.lines.push_back(
        {from_m, hit ? hit->point_m : to_m, kLaser, 0.003, {}, Role{fighter.number, "gun"}});
  }
  if (hit) scene.points.push_back({PointOfInterest::Kind::kAimSpot, hit->entity, hit->point_m});
}

void PresentHaptics(View view, const Fighter& fighter, Scene& scene) {
  const auto add = [&](Time start, Duration length, double strength) {
    if (view.world.now() >= start + length) return;
    scene.haptics.push_back({{fighter.number, "gun"}, start, length, strength});
  };
  if (fighter.shots > 0) {
    for (const Pulse& pulse : view.rules.content.weapons[fighter.fired_weapon].haptics) {
      add(fighter.fired_at + pulse.at, pulse.length, pulse.strength);
    }
  }
  if (fighter.hurt_at) add(*fighter.hurt_at, Seconds(0.2), 0.25);
}

}  // namespace

void PresentPlayer(View view, const Viewer& viewer, Scene& scene) {
  for (const auto& [id, fighter] : view.state.fighters) {
    const bool own = fighter.number == viewer.player;
    PresentGun(view, id, fighter, own, scene);
    if (viewer.player == 0) AddStatus(view.world.NameOf(id), Cat(fighter.score), scene);
    if (!own) continue;
    PresentStatus(view, fighter, scene);
    PresentFacts(view, fighter, scene);
    PresentHaptics(view, fighter, scene);
    if (const char* warning = WarningFor(view, fighter, *view.state.stances.Find(id))) {
      scene.hud.push_back({.kind = HudItem::Kind::kMessage, .text = warning});
    }
  }
}

}  // namespace afield::shooter

#include <array>

#include "items.h"
#include "players.h"
#include "present.h"
#include "targets.h"

namespace afield::shooter {
namespace {

using Point = PointOfInterest::Kind;

// Bright and saturated, or a see-through display washes them out.
constexpr std::array<Colour, 4> kTeamColours{
    {{1, 0.25, 0.2}, {0.2, 0.5, 1}, {0.2, 1, 0.3}, {1, 0.9, 0.1}}};
constexpr Colour kWood{0.95, 0.65, 0.25};
constexpr Colour kSteel{0.6, 0.75, 0.9};

const char* AnimationOf(const Monster& monster) {
  switch (monster.doing) {
    case Monster::Doing::kAttacking:
      return "attack";
    case Monster::Doing::kFlinching:
      return "flinch";
    case Monster::Doing::kDead:
      return "die";
    default:
      return monster.moving ? "walk" : "stand";
  }
}

Vec3 VelocityOf(const World& world, EntityId id) {
  constexpr Duration kOver = Milliseconds(50);
  return (world.PoseOf(id).position_m - world.PoseOf(id, world.now() - kOver).position_m) /
         kOver.seconds();
}

void PresentMonsters(View view, Scene& scene) {
  for (const auto& [id, monster] : view.state.monsters) {
    const MonsterKind& kind = view.rules.content.monsters[monster.kind];
    const Pose pose = view.world.PoseOf(id);
    scene.models.push_back({.model = kind.name,
                            .entity = id,
                            .pose = pose,
                            .colour = kind.colour,
                            .animation = AnimationOf(monster),
                            .animation_start = monster.since});
    if (!monster.alive()) continue;
    scene.points.push_back({Point::kHostile, id, pose.position_m + kUp * (kind.height_m / 2),
                            monster.moving ? VelocityOf(view.world, id) : Vec3{}, kind.radius_m});
  }
}

// A body is drawn as the capsules that can be hit, so that what is seen is what counts.
void PresentOthers(View view, EntityId viewer, Scene& scene) {
  const World& world = view.world;
  for (const auto& [id, fighter] : view.state.fighters) {
    const std::span<const HitCapsule> body = world.HitShapesOf(id, world.now());
    if (id == viewer || body.empty()) continue;
    const auto team = static_cast<size_t>(view.rules.settings.TeamOf(fighter.number) - 1);
    const Colour colour = kTeamColours[team % kTeamColours.size()];
    const Pose pose = world.PoseOf(id);
    for (const HitCapsule& part : body.subspan(1)) {
      scene.lines.push_back({pose * part.from_m, pose * part.to_m, colour, 2 * part.radius_m, id});
    }
    const Pose head = world.PoseAt({fighter.number, "head"}, world.now()).world_from_body;
    scene.models.push_back({.model = "head", .entity = id, .pose = head, .colour = colour});
    const HitCapsule& chest = body[static_cast<size_t>(BodyPart::kChest)];
    const bool hostile = viewer && Hostile(view, viewer, id);
    scene.points.push_back({hostile ? Point::kHostile : Point::kFriend, id, pose * CentreOf(chest),
                            VelocityOf(world, id), chest.radius_m});
  }
}

void PresentItems(View view, const Fighter* viewer, Scene& scene) {
  for (const auto& [id, item] : view.state.items) {
    if (view.world.now() < item.there_from) continue;
    const ItemKind& kind = view.rules.content.items[item.kind];
    scene.models.push_back(
        {.model = kind.name, .entity = id, .pose = {item.position_m}, .colour = kind.colour});
    if (viewer == nullptr ||
        (!MustWalkToStart(view, *viewer) && viewer->alive() && Wants(view, *viewer, item))) {
      scene.points.push_back({Point::kPickup, id, item.position_m + kUp * 0.2, {}, 0.2});
    }
  }
}

void PresentBody(View view, EntityId id, Colour colour, Scene& scene) {
  if (const BodyDef* body = view.world.bodies().DefOf(id)) {
    scene.models.push_back(
        {.entity = id, .pose = view.world.PoseOf(id), .colour = colour, .shape = &body->shape});
  }
}

void PresentMechanisms(View view, Scene& scene) {
  for (const auto& [id, mechanism] : view.state.mechanisms) {
    const MechanismDef& def = view.rules.layout.mechanisms[mechanism.def];
    const bool button = def.kind == MechanismKind::kButton;
    PresentBody(view, id, button ? kTeamColours[mechanism.active ? 2 : 0] : kSteel, scene);
    if (def.kind == MechanismKind::kGoal)
      scene.models.push_back({.model = "goal", .entity = id, .pose = def.pose});
    if (mechanism.active || !(button || def.kind == MechanismKind::kGoal || def.shootable))
      continue;
    scene.points.push_back({def.shootable ? Point::kProp : Point::kGoal,
                            id,
                            def.pose.position_m,
                            {},
                            std::min({def.size_m.x, def.size_m.y, def.size_m.z}) / 2});
  }
}

void PresentProjectiles(View view, EntityId viewer, Scene& scene) {
  for (const Projectile& projectile : view.state.projectiles) {
    const Weapon& weapon = view.rules.content.weapons[projectile.shot.weapon];
    if (!weapon.projectile) continue;
    scene.models.push_back(
        {.model = weapon.projectile->model,
         .pose = {projectile.position_m, Quat::Facing(projectile.velocity_mps)}});
    if (projectile.shot.shooter == viewer) continue;
    scene.points.push_back(
        {Point::kThreat, {}, projectile.position_m, projectile.velocity_mps, weapon.radius_m});
  }
}

void PresentStarts(View view, const Fighter& viewer, Scene& scene) {
  if (!MustWalkToStart(view, viewer)) return;
  for (const StartDef& start : view.rules.layout.starts) {
    if (!MayStartAt(view, viewer, start)) continue;
    scene.models.push_back({.model = "start", .pose = start.pose});
    scene.points.push_back({Point::kGoal, {}, start.pose.position_m + kUp * 0.2, {}, 0.2});
  }
}

}  // namespace

void PresentWorld(View view, const Viewer& viewer, Scene& scene) {
  EntityId self;
  for (const Player& player : view.world.players()) {
    if (player.number == viewer.player) self = player.entity;
  }
  const Fighter* fighter = view.state.fighters.Find(self);
  PresentMonsters(view, scene);
  PresentOthers(view, self, scene);
  PresentItems(view, fighter, scene);
  PresentMechanisms(view, scene);
  PresentProjectiles(view, self, scene);
  if (fighter != nullptr) PresentStarts(view, *fighter, scene);
  for (const auto& row : view.state.crates) {
    PresentBody(view, row.id, kWood, scene);
    const BodyState body = view.world.bodies().StateOf(row.id).value_or(BodyState{});
    scene.points.push_back({Point::kProp, row.id, body.world_from_body.position_m,
                            body.velocity_mps, view.rules.content.crates.size_m / 2});
  }
}

}  // namespace afield::shooter

#include "present.h"

#include <algorithm>

#include "afield/text.h"
#include "props.h"
#include "visitors.h"

namespace afield::story {
namespace {

constexpr double kHipM = 0.88;
constexpr double kStepM = 0.62;
// From the hips, and then from the shoulder and the neck.
constexpr Vec3 kShoulderM{0, 0.215, 0.49};
constexpr Vec3 kNeckM{0, 0, 0.57};
constexpr Vec3 kElbowM{0, 0, -0.27};
constexpr double kEaseInS = 0.25;

// In radians, from hanging down.
struct ArmAngles {
  double forward = 0;
  double outward = 0.08;
  double elbow = 0.15;
};

struct Posture {
  ArmAngles left{};
  ArmAngles right{};
  double legs = 0;  // The left one forward, and the right one back.
  double bow = 0;
  double twist = 0;
  double sway = 0;
  double nod = 0;
  double hop_m = 0;
};

Posture Gesturing(Gesture gesture, double age_s) {
  const double slow = Sin(5 * age_s);
  const double quick = Sin(10 * age_s);
  switch (gesture) {
    case Gesture::kWork:
      return {{0.9 + 0.15 * quick, 0, 0.5}, {0.9 - 0.15 * quick, 0, 0.5}, 0, 0.25, 0, 0, 0.25};
    case Gesture::kDance:
      return {{0.6 + 0.5 * slow, 0.6, 1.5},
              {0.6 - 0.5 * slow, 0.6, 1.5},
              0.22 * slow,
              0,
              0.35 * slow,
              0.1 * slow,
              0.1 * quick,
              0.04 * std::abs(slow)};
    case Gesture::kCheer: {
      const ArmAngles raised{0.2, 2.6 + 0.15 * quick, 0.2};
      return {raised, raised, 0, -0.08, 0, 0, -0.2, 0.08 * std::abs(slow)};
    }
    case Gesture::kWave:
      return {.right = {0.3, 2.4 + 0.35 * quick, 0.4}};
    case Gesture::kSulk:
      return {{0.15, 0, 0}, {0.15, 0, 0}, 0, 0.2, 0, 0, 0.55};
    case Gesture::kShrug:
      return {{0, 0.55, 1.7}, {0, 0.55, 1.7}, 0, -0.04, 0, 0.07, -0.1};
    case Gesture::kNone:
      break;
  }
  return {};
}

Posture PostureOf(const Actor& actor, bool carries, Time now) {
  const double age_s = (now - actor.gesture_start).seconds();
  Posture posture = Gesturing(actor.gesture, age_s);
  if (actor.gesture == Gesture::kNone && actor.speech.until > now) {
    posture.right = {0.3, 0.25, 1.2 + 0.3 * Sin(4 * now.seconds())};
    posture.nod = 0.05 * Sin(7 * now.seconds());
  }
  const double ease = actor.gesture == Gesture::kNone ? 1 : std::min(1.0, age_s / kEaseInS);
  const double swing = 0.42 * actor.gait.stride * Sin(kPi * actor.gait.walked_m / kStepM);
  for (ArmAngles* arm : {&posture.left, &posture.right}) {
    *arm = {arm->forward * ease + (arm == &posture.left ? -swing : swing), arm->outward * ease,
            arm->elbow * ease};
    const bool raised = arm == &posture.right && arm->outward > 0.5;
    if (carries && !raised) *arm = {0.35, -0.1, 1.05};
  }
  posture.bow *= ease;
  posture.legs += swing;
  posture.hop_m -= kHipM * (1 - Cos(posture.legs));
  return posture;
}

// Turns a limb that hangs down.
Quat Swung(double forward_rad, double leftward_rad = 0) {
  return Quat::FromYawPitchRoll(0, forward_rad, leftward_rad);
}

ShapePart Bead(double radius_m, Vec3 at_m) { return {Sphere{radius_m}, {at_m}}; }
ShapePart Limb(double radius_m, double length_m, Vec3 middle_m) {
  return {Capsule{radius_m, length_m}, {middle_m}};
}

// Whoever hid a prop can still make it out.
constexpr double kConcealedAlpha = 0.18;

void ShowActors(const StoryView& view, const Puppet& puppet, Scene& scene) {
  const std::vector<Whereabouts>& props = view.state.whereabouts;
  for (size_t i = 0; i < view.state.actors.size(); ++i) {
    const Actor& actor = view.state.actors[i];
    const ActorDef& def = view.script.actors[i];
    const Gait& gait = actor.gait;
    if (def.model.empty()) {
      const auto is_carried = [i](const Whereabouts& at) {
        return at.Is(Whereabouts::Kind::kActor, i);
      };
      puppet.Draw(def, actor, std::any_of(props.begin(), props.end(), is_carried), view.world.now(),
                  scene);
    } else {
      scene.models.push_back({.model = def.model,
                              .entity = actor.entity,
                              .pose = view.world.PoseOf(actor.entity),
                              .colour = def.colour,
                              .animation = gait.stride > 0.5 ? "walk" : "stand"});
    }
    scene.points.push_back({PointOfInterest::Kind::kFriend, actor.entity, gait.feet_m + kUp,
                            (gait.feet_m - gait.was_m) / view.world.level().rate.period_s(),
                            Floor::kBodyRadiusM});
  }
}

void ShowProps(const StoryView& view, Scene& scene) {
  for (size_t i = 0; i < view.state.props.size(); ++i) {
    const EntityId entity = view.state.props[i].entity;
    const PropDef& def = view.script.props[i];
    const Pose pose = view.world.PoseOf(entity);
    const double alpha = IsConcealed(view.script, view.state.whereabouts[i]) ? kConcealedAlpha : 1;
    if (!def.model.empty()) {
      scene.models.push_back(
          {.model = def.model, .entity = entity, .pose = pose, .colour = {.alpha = alpha}});
    }
    for (const PropPart& part : def.parts) {
      scene.models.push_back(
          {.entity = entity, .pose = pose, .colour = part.colour, .shape = &part.shape});
      scene.models.back().colour.alpha *= alpha;
    }
    scene.points.push_back(
        {PointOfInterest::Kind::kPickup, entity, pose.position_m + kUp * 0.08, {}, 0.15});
  }
  for (size_t i = 0; i < view.state.places.size(); ++i) {
    const PlaceDef& place = view.script.places[i];
    const auto kind = place.hides ? PointOfInterest::Kind::kGoal : PointOfInterest::Kind::kProp;
    scene.points.push_back({kind, view.state.places[i], place.pose.position_m, {}, 0.15});
  }
}

void ShowSubtitles(const StoryView& view, const Viewer& viewer, Scene& scene) {
  const auto show = [&](std::string_view speaker, const Speech& speech) {
    if (speech.until <= view.world.now() || speech.text.empty()) return;
    scene.hud.push_back({.kind = HudItem::Kind::kMessage, .text = Cat(speaker, ": ", speech.text)});
  };
  for (const auto& [player, speech] : view.state.heard) {
    show(player == viewer.player ? "You" : Cat("Visitor ", player), speech);
  }
  for (size_t i = 0; i < view.state.actors.size(); ++i) {
    show(view.script.actors[i].title, view.state.actors[i].speech);
  }
  if (!view.state.ending) return;
  scene.hud.push_back({.kind = HudItem::Kind::kMessage,
                       .text = Cat("THE END. ", view.script.endings[*view.state.ending].text)});
}

void ShowHands(const StoryView& view, int player, Scene& scene) {
  bool has_hand = false;
  for (const Role& role : view.world.roles()) {
    if (role.player != player || GripFor(view.world, role) != role) continue;
    has_hand |= role.part == "hand" || role.part == "gun";
  }
  if (!has_hand) scene.hud.push_back({.kind = HudItem::Kind::kCrosshair});
  const auto show = [&](std::string_view label, size_t prop) {
    scene.hud.push_back({.label = std::string(label), .text = view.script.props[prop].title});
  };
  for (const char* part : {"head", "hand", "gun"}) {
    const Role grip{player, part};
    if (GripFor(view.world, grip) != grip) continue;
    const std::vector<Prop>& props = view.state.props;
    const auto held =
        std::find_if(props.begin(), props.end(), [&grip](const Prop& p) { return p.grip == grip; });
    if (held != props.end()) {
      show("holding", static_cast<size_t>(held - props.begin()));
    } else if (has_hand == (grip.part != "head")) {
      if (const std::optional<size_t> prop = PropWithinGrasp(view, grip)) show("grab", *prop);
    }
  }
}

}  // namespace

Puppet::Puppet()
    : leg_{Limb(0.075, 0.88, {0, 0, -0.39})},
      shoe_{{Box{{0.24, 0.11, 0.08}}, {{0.04, 0, -0.84}}}},
      hips_{Bead(0.155, {0, 0, 0.02})},
      trunk_{Limb(0.16, 0.56, {0, 0, 0.29}),
             {Capsule{0.08, 0.54}, {{0, 0, 0.48}, Swung(0, kPi / 2)}}},
      upper_arm_{Limb(0.056, 0.36, {0, 0, -0.13})},
      forearm_{Limb(0.042, 0.3, {0, 0, -0.12}), Bead(0.054, {0, 0, -0.27})},
      head_{Bead(0.135, {0, 0, 0.14}), Limb(0.05, 0.16, {}), Bead(0.026, {0.135, 0, 0.125})},
      hair_{Bead(0.14, {-0.028, 0, 0.175})},
      whites_{Bead(0.03, {0.108, 0.048, 0.165}), Bead(0.03, {0.108, -0.048, 0.165})},
      pupils_{Bead(0.015, {0.129, 0.05, 0.167}), Bead(0.015, {0.129, -0.05, 0.167})},
      mouth_{{Box{{0.03, 0.06, 0.012}}, {{0.106, 0, 0.075}}}},
      open_mouth_{Bead(0.028, {0.1, 0, 0.074})},
      balloon_{Bead(0.026, {0, 0, 0.43}), Bead(0.026, {0, 0.075, 0.43}),
               Bead(0.026, {0, -0.075, 0.43})} {}

void Puppet::Draw(const ActorDef& def, const Actor& actor, bool carries, Time now,
                  Scene& scene) const {
  const auto add = [&](const Shape& shape, const Pose& pose, const Colour& colour) {
    scene.models.push_back(
        {.entity = actor.entity, .pose = pose, .colour = colour, .shape = &shape});
  };
  const Colour trousers{0.12 + 0.25 * def.colour.red, 0.14 + 0.25 * def.colour.green,
                        0.22 + 0.25 * def.colour.blue};
  const Posture posture = PostureOf(actor, carries, now);
  const Pose hips{actor.gait.feet_m + kUp * (kHipM + posture.hop_m),
                  Quat::FromYawPitchRoll(actor.gait.yaw_rad)};
  const Pose trunk =
      hips * Pose{{}, Quat::FromYawPitchRoll(posture.twist, -posture.bow, posture.sway)};
  add(hips_, hips, trousers);
  add(trunk_, trunk, def.colour);
  for (const double side : {1.0, -1.0}) {
    const Pose leg = hips * Pose{kLeft * (0.085 * side), Swung(posture.legs * side)};
    add(leg_, leg, trousers);
    add(shoe_, leg, {0.95, 0.93, 0.88});
    const ArmAngles& angles = side > 0 ? posture.left : posture.right;
    const Pose arm = trunk * Pose{{0, kShoulderM.y * side, kShoulderM.z},
                                  Swung(angles.forward, angles.outward * side)};
    add(upper_arm_, arm, def.colour);
    add(forearm_, arm * Pose{kElbowM, Swung(angles.elbow)}, def.skin);
  }
  const Pose head = trunk * Pose{kNeckM, Swung(-posture.nod)};
  const bool speaks = actor.speech.until > now;
  add(head_, head, def.skin);
  add(hair_, head, def.hair);
  add(whites_, head, {});
  add(pupils_, head, {0.12, 0.1, 0.15});
  add(speaks && Sin(22 * now.seconds()) > 0 ? open_mouth_ : mouth_, head, {0.55, 0.12, 0.15});
  if (speaks) add(balloon_, hips * Pose{kNeckM}, {1, 0.9, 0.2});
}

void Puppet::DrawGuest(const Visitor& visitor, const Pose& head, Scene& scene) const {
  constexpr Colour kGuest{0.75, 0.8, 0.88};
  const Pose hips{head.position_m - kUp * (kNeckM.z + 0.14),
                  Quat::FromYawPitchRoll(Yaw(head.orientation))};
  const auto add = [&](const Shape& shape, const Pose& pose) {
    scene.models.push_back(
        {.entity = visitor.entity, .pose = pose, .colour = kGuest, .shape = &shape});
  };
  scene.models.push_back(
      {.model = "head", .entity = visitor.entity, .pose = head, .colour = kGuest});
  add(trunk_, hips);
  for (const double side : {1.0, -1.0}) {
    add(leg_, hips * Pose{kLeft * (0.085 * side)});
    const Pose arm = hips * Pose{{0, kShoulderM.y * side, kShoulderM.z}};
    add(upper_arm_, arm);
    add(forearm_, arm * Pose{kElbowM, Swung(1)});
  }
}

void PresentStory(const StoryView& view, const Puppet& puppet, const Viewer& viewer, Scene& scene) {
  ShowActors(view, puppet, scene);
  ShowProps(view, scene);
  ShowSubtitles(view, viewer, scene);
  for (const Visitor& visitor : view.state.visitors) {
    if (visitor.player == viewer.player) {
      ShowHands(view, visitor.player, scene);
    } else {
      const TrackedPose head = view.world.PoseAt({visitor.player}, view.world.now());
      puppet.DrawGuest(visitor, head.world_from_body, scene);
    }
  }
}

}  // namespace afield::story

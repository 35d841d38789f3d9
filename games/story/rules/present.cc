#include "present.h"

#include <algorithm>

#include "afield/text.h"
#include "props.h"
#include "visitors.h"

namespace afield::story {
namespace {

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

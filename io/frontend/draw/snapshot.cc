#include "io/frontend/draw/snapshot.h"

#include <algorithm>

namespace afield::frontend {
namespace {

void PlaceViewer(const World& world, int player, Time now, Snapshot& snapshot) {
  const TrackedPose head = world.PoseAt({player, "head"}, now);
  const PlaySpace space = world.PlaySpaceOf(player);
  snapshot.viewpoint = {.world_from_head = head.world_from_body, .scale = space.scale};
  if (head.has_position && head.has_height) {
    snapshot.viewpoint.world_from_room = space.world_from_space;
  }
  snapshot.readout.head = world.PoseAt({player, "head"}, world.now());
  snapshot.readout.place = world.ToGeodetic(head.world_from_body.position_m);
  const TrackedPose gun = world.PoseAt({player, "gun"}, now);
  if (gun.tracked() && gun.has_orientation) snapshot.gun = gun.world_from_body;
}

// Bodies keep no history, so they are wound back along their velocities.
Pose PoseAtTime(const World& world, const SceneModel& model, Time when) {
  if (!world.Exists(model.entity)) return model.pose;
  if (const std::optional<BodyState> body = world.bodies().StateOf(model.entity)) {
    const double ahead_s = (when - world.now()).seconds();
    return {model.pose.position_m + body->velocity_mps * ahead_s,
            Quat::FromRotationVector(body->spin_radps * ahead_s) * model.pose.orientation};
  }
  return world.PoseOf(model.entity, when) * Inverse(world.PoseOf(model.entity)) * model.pose;
}

std::optional<double> ShadowHeight(const World& world, const SceneModel& model) {
  if (model.follows || model.colour.alpha < 0.2) return std::nullopt;
  const BodyDef* body = world.bodies().DefOf(model.entity);
  if (body != nullptr && body->motion != Motion::kDynamic) return std::nullopt;
  return world.FloorBelow(model.pose.position_m + kUp * (body != nullptr ? 0 : 0.2));
}

void PlaceModel(const World& world, int player, Time now, SceneModel model, Snapshot& snapshot) {
  if (!model.follows) {
    model.pose = PoseAtTime(world, model, snapshot.time);
  } else {
    const TrackedPose carrier = world.PoseAt(*model.follows, now);
    model.pose = carrier.world_from_body;
    const bool on_head = model.follows->part == "head";
    if (!model.model.empty() && model.follows->player == player &&
        (on_head || !carrier.has_position)) {
      model.pose = {
          {}, Inverse(snapshot.viewpoint.world_from_head.orientation) * model.pose.orientation};
      snapshot.carried.push_back(std::move(model));
      return;
    }
    // Somebody else's is at their shoulder, and not in their head.
    if (!model.model.empty() && on_head) model.pose = model.pose * Pose{{0.7, -0.18, -0.25}};
  }
  const std::optional<double> floor_m = ShadowHeight(world, model);
  snapshot.models.push_back({std::move(model), floor_m});
}

}  // namespace

Snapshot TakeSnapshot(const Simulation& simulation, int player, Time now, Time world_time) {
  Snapshot snapshot;
  if (simulation.ticks() == 0) return snapshot;
  const World& world = simulation.world();
  snapshot.level = &world.level();
  snapshot.time = std::min(world_time, world.now());
  if (player > 0) PlaceViewer(world, player, now, snapshot);
  simulation.Present({player}, snapshot.scene);
  for (SceneModel& model : snapshot.scene.models) {
    PlaceModel(world, player, now, std::move(model), snapshot);
  }
  snapshot.scene.models.clear();
  return snapshot;
}

}  // namespace afield::frontend

#include "core/world/own_poses.h"

#include <algorithm>

#include "core/world/game_world.h"

namespace afield {

OwnPoses::OwnPoses(const Simulation& simulation, const RunSetup& setup, int player)
    : simulation_(simulation), player_(player) {
  const World& world = simulation.world();
  const ValueReader rig(setup.rig, setup.rig_origin);
  tracker_ =
      std::make_unique<Tracker>(rig, world.level(), simulation.vocabulary(),
                                [&world](Vec3 point_m) { return world.FloorBelow(point_m); });
  // The simulation has accepted this rig.
  rig.Finish().IgnoreError();
}

OwnPoses::~OwnPoses() = default;

void OwnPoses::Take(std::span<const Sample> samples, Time now) {
  const auto& world = static_cast<const GameWorld&>(simulation_.world());
  const TickRate rate = world.level().rate;
  const Tick last = std::max(tick_, rate.TickAt(now));
  actions_.clear();
  // Filters move on once a tick. Of a long pause, only the last second is gone through.
  for (tick_ = std::max(tick_, last - rate.hz);; ++tick_) {
    const Time end = rate.EndOf(tick_);
    size_t due = 0;
    while (due < samples.size() && (tick_ == last || samples[due].arrival < end)) ++due;
    tracker_->Preview(samples.first(due), end, world.tracker(), player_);
    actions_.insert(actions_.end(), tracker_->actions().begin(), tracker_->actions().end());
    samples = samples.subspan(due);
    if (tick_ == last) return;
  }
}

std::optional<TrackedPose> OwnPoses::PoseOf(const Role& role, Time when, Time seen) const {
  const TrackedPose pose = tracker_->PoseAsSeen(role, when, seen);
  if (pose.has_position || pose.has_orientation) return pose;
  // A part that nothing measures goes with the head.
  const TrackedPose head = tracker_->PoseAsSeen({player_, "head"}, when, seen);
  return head.has_position || head.has_orientation ? std::optional(pose) : std::nullopt;
}

}  // namespace afield

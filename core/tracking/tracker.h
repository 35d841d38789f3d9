#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "afield/game.h"

namespace afield {

// A role's tracking was lost or came back. A role that is tracked for the first time does neither.
struct TrackingChange {
  Role role;
  bool tracked = false;
};

// A player's head shows that they have left the ground.
struct Jump {
  int player = 0;
  double speed_mps = 0;  // Upward, at take-off.
};

// Turns samples into poses and actions, through the rig.
class Tracker {
 public:
  // The height of the walkable surface at or below a point, if any.
  using FloorQuery = std::function<std::optional<double>(Vec3 point_m)>;

  // Records the rig's mistakes in `rig`. The level and vocabulary must outlive the tracker.
  Tracker(const ValueReader& rig, const Level& level, const Vocabulary& vocabulary,
          FloorQuery floor_below);
  ~Tracker();

  // Takes one tick's samples, and moves every role on to `now`, the tick's end.
  void Update(std::span<const Sample> samples, Time now);

  // Instead of Update, for drawing: takes a tick's samples as they come, in any number of calls,
  // and PoseAsSeen knows of them at once. The player's space, and the level's place on Earth, are
  // those of `shared`.
  void Preview(std::span<const Sample> samples, Time tick_end, const Tracker& shared, int player);

  // What the last Update found.
  std::span<const TrackingChange> changes() const;
  std::span<const Action> actions() const;
  std::span<const Jump> jumps() const;

  // World documents these.
  std::span<const Role> roles() const;
  const Role* RoleOf(StreamId stream) const;
  TrackedPose PoseAt(const Role& role, Time when) const;
  TrackedPose PoseAsSeen(const Role& role, Time when, Time seen) const;
  bool IsHeld(const Role& role, std::string_view action) const;
  double Axis(const Role& role, std::string_view axis) const;
  PlaySpace PlaySpaceOf(int player) const;
  void SetPlaySpace(int player, const PlaySpace& space);
  std::optional<Geodetic> ToGeodetic(Vec3 position_m) const;

  // The chunk that a patch makes, through the rig. Steering does not move it, so that patches
  // agree with each other. Missing unless the stream's role is "scan". To be called after Update.
  std::optional<GeometryChunk> InWorld(StreamId stream, const ScanPatch& patch);

  // For a tick's hash it lists only the present poses.
  void Visit(StateVisitor& state);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace afield

#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "afield/simulation.h"
#include "core/events/event_detector.h"
#include "core/physics/physics.h"
#include "core/tracking/tracker.h"
#include "core/world/entities.h"
#include "core/world/event_queue.h"
#include "core/world/world_geometry.h"

namespace afield {

// The World that games see, and the order of a tick.
class GameWorld final : public World {
 public:
  // The readers get the mistakes in them. The level, whose geometry the world changes, and the
  // vocabulary must outlive it.
  GameWorld(Level& level, const Vocabulary& vocabulary, const ValueReader& rig,
            const ValueReader& event_thresholds, std::set<std::string, std::less<>> level_names);

  // Puts the events that the engine raises before the game's.
  static void AddOwnNames(Vocabulary& vocabulary);

  void Step(std::span<const Sample> samples, Game& game);
  void RebuildCaches() { physics_->RebuildCaches(); }
  std::span<const Event> events() const { return events_.events(); }
  const Tracker& tracker() const { return tracker_; }
  // The engine's own invariants, for the last tick.
  void AppendViolations(std::vector<Violation>& violations) const;

  void Visit(StateVisitor& state);
  CheckpointGeometry SaveGeometry() const { return geometry_.Save(); }
  // Where a restoring Visit finds the chunks that the state refers to.
  void RestoreGeometryFrom(const CheckpointGeometry* stored) { stored_geometry_ = stored; }
  // The last restore did not find them all.
  bool lacks_geometry() const { return lacks_geometry_; }
  // Whether what was restored is safe to use.
  bool IsConsistent() const;

  Tick tick() const override { return tick_; }
  Time now() const override { return now_; }
  const Level& level() const override { return level_; }
  std::span<const Player> players() const override { return players_; }
  std::span<const Role> roles() const override { return tracker_.roles(); }
  TrackedPose PoseAt(const Role& role, Time when) const override {
    return tracker_.PoseAt(role, when);
  }
  TrackedPose PoseAsSeen(const Role& role, Time when, Time seen) const override {
    return tracker_.PoseAsSeen(role, when, Remembered(seen));
  }
  std::span<const Action> actions() const override { return tracker_.actions(); }
  bool IsHeld(const Role& role, std::string_view action) const override {
    return tracker_.IsHeld(role, action);
  }
  double Axis(const Role& role, std::string_view axis) const override {
    return tracker_.Axis(role, axis);
  }
  PlaySpace PlaySpaceOf(int player) const override { return tracker_.PlaySpaceOf(player); }
  std::optional<Geodetic> ToGeodetic(Vec3 position_m) const override {
    return tracker_.ToGeodetic(position_m);
  }
  std::span<const Sample> samples() const override { return samples_; }
  const Role* RoleOf(StreamId stream) const override { return tracker_.RoleOf(stream); }

  bool Exists(EntityId id) const override { return entities_.Exists(id); }
  EntityId Find(std::string_view name) const override { return entities_.Find(name); }
  std::string_view NameOf(EntityId id) const override;
  std::string_view ClassOf(EntityId id) const override;
  Pose PoseOf(EntityId id) const override { return PoseOf(id, now_); }
  Pose PoseOf(EntityId id, Time when) const override;
  std::span<const HitCapsule> HitShapesOf(EntityId id, Time when) const override;
  const Bodies& bodies() const override { return *physics_; }
  std::optional<CastHit> FirstHit(const Cast& cast) const override;
  std::vector<SwingHit> HitsAlong(const Swing& swing) const override;
  std::optional<double> FloorBelow(Vec3 point_m) const override;
  const Room& room() const override { return geometry_.room(); }
  std::span<const GeometryChange> geometry_changes() const override { return geometry_.changes(); }

  EntityId Spawn(const EntityDef& def) override;
  void Destroy(EntityId id) override;
  using World::Move;
  void Move(EntityId id, const Pose& pose, Vec3 velocity_mps) override;
  void SetHitShapes(EntityId id, std::span<const HitCapsule> shapes) override;
  Bodies& bodies() override { return *physics_; }
  void SetPlaySpace(int player, const PlaySpace& space) override;
  void ReplaceGeometry(const GeometryChunk& chunk) override;
  void Raise(Event event) override;

 private:
  // Makes the player's entity, if they are new.
  EntityId Join(int number);
  void RaiseTrackingEvents();
  void ApplyScanPatches();
  // False if the world has no room for it.
  bool ReplaceChunk(const GeometryChunk& chunk);
  void RestoreGeometry();
  Time Remembered(Time when) const { return std::max(when, now_ - kHistory); }
  void Refuse(std::string_view command, std::string_view subject);

  const Level& level_;
  const Vocabulary& vocabulary_;
  Tick tick_ = -1;
  Time now_{};
  WorldGeometry geometry_;
  const CheckpointGeometry* stored_geometry_ = nullptr;
  bool lacks_geometry_ = false;
  std::unique_ptr<Physics> physics_;
  Tracker tracker_;
  EventDetector detector_;
  Entities entities_;
  std::vector<Player> players_;

  // These last for one tick.
  std::span<const Sample> samples_;
  EventQueue events_;
  std::string refused_command_;
};

}  // namespace afield

#pragma once

#include "fences.h"
#include "objects.h"
#include "script.h"
#include "timers.h"

namespace afield::stage {

// The stage during a run.
class LiveStage final : public Stage {
 public:
  LiveStage(const Script& script, uint64_t seed);

  // Before anything else, each time that the engine calls the game.
  void Enter(World& world);
  // Spawns the level's objects.
  void Populate();
  void RingTimers();
  void WatchFences() { fences_.Watch(*world_); }

  const Objects& objects() const { return objects_; }
  const Fences& fences() const { return fences_; }
  // Whether this tick has made as many objects as it may.
  bool spawned_out() const { return spawns_ >= script_.max_spawns_per_tick; }

  void Visit(StateVisitor& state);

  World& world() override { return *world_; }
  Random& random() override { return random_; }
  bool Matches(EntityId id, const Filter& filter) const override;
  std::string_view StateOf(EntityId id) const override;
  Pose PoseOf(EntityId id) const override { return objects_.PoseOf(*world_, id); }
  std::vector<EntityId> FindAll(const Filter& filter) const override;
  std::vector<EntityId> ContentsOf(EntityId container) const override;
  std::vector<EntityId> LoadOf(EntityId marker) const override;
  EntityId Spawn(std::string_view object_class, const Pose& pose, Vec3 velocity_mps) override;
  void Destroy(EntityId id) override;
  void SetState(EntityId id, std::string_view state) override;
  void SetGrip(EntityId id, const Grip& grip) override;
  void StartTimer(EntityId id, std::string_view event, Duration delay) override;
  void StopTimer(EntityId id, std::string_view event) override;
  int64_t CountOf(std::string_view counter) const override;
  void SetCount(std::string_view counter, int64_t value, EntityId by) override;

  // These are in live_stage_impacts.cc.
  void Shatter(EntityId id, const Shattering& how) override;
  void PassImpact(EntityId container, Vec3 velocity_mps) override;
  EntityId Merge(EntityId first, EntityId second, std::string_view object_class) override;
  void Explode(EntityId id, const Explosion& how) override;

 private:
  // A timer with no event removes its object without a word.
  static constexpr std::string_view kExpiry{};

  struct Counts {
    std::map<std::string, int64_t, std::less<>> by_name;

    void Visit(StateVisitor& state);
  };

  // Null unless it is a living object.
  const BodyDef* BodyOf(EntityId id) const;
  // How many of `wanted` more objects there is room for. Reports a refusal.
  size_t MakeRoom(size_t wanted, std::string_view object_class);
  // A body of no category makes a fragment.
  EntityId Create(size_t object_class, const std::string& name, const Properties& properties,
                  const Pose& pose);
  void Remove(EntityId id);
  // Raises the event, with the number of fragments, and replaces the object with those.
  void BreakUp(EntityId id, const Shattering& how, Event event);

  const Script& script_;
  Random random_;
  Objects objects_;
  Timers timers_;
  Fences fences_;
  Counts counts_;

  // Of the tick under way.
  World* world_ = nullptr;
  Tick tick_ = -1;
  size_t spawns_ = 0;
};

}  // namespace afield::stage

#pragma once

#include <memory>
#include <vector>

#include "afield/game.h"
#include "core/physics/physics.h"

namespace afield {

// Raises the high-level events of bodies and markers, from tracked poses and contacts.
class EventDetector {
 public:
  // `thresholds` is the level's "events" object, and gets the mistakes in it.
  EventDetector(const ValueReader& thresholds, Physics& physics);
  ~EventDetector();

  // The events that it can raise.
  static std::vector<EventType> Types();

  // The phases of a tick, in order. The game acts between the first two.
  void AfterTracking(World& world);
  void BeforePhysics(World& world);
  void AfterPhysics(World& world);

  // Only for entities with a body: just after it is added, and just before it is removed.
  void OnSpawn(World& world, EntityId id);
  void OnDestroy(World& world, EntityId id);
  // Just before a chunk of geometry goes.
  void OnGeometryRemoved(World& world, int chunk);

  void Visit(StateVisitor& state);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace afield

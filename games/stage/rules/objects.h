#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "script.h"

namespace afield::stage {

struct StageObject {
  uint32_t object_class = 0;
  std::string state{};
  Colour colour{};
  bool visible = true;
  bool grabbable = true;
  bool fragment = false;  // Of no class, so no rule or filter sees it.

  void Visit(StateVisitor& visitor);
};

// The stage's objects, and the questions that filters ask of them.
class Objects {
 public:
  explicit Objects(const Script& script) : script_(script) {}

  void Add(EntityId id, StageObject object) { living_.Add(id, std::move(object)); }
  // Before the entity is destroyed. It is remembered for the rest of the tick, since events that
  // name it may still be waiting.
  void Bury(const World& world, EntityId id);

  const Table<StageObject>& living() const { return living_; }
  // Null unless the object is alive.
  StageObject* Edit(EntityId id) { return living_.Edit(id); }
  // Null unless the object is alive, or was earlier in this tick.
  const StageObject* Find(const World& world, EntityId id) const;
  // Null for a fragment too.
  const ObjectClass* ClassOf(const World& world, EntityId id) const;
  Pose PoseOf(const World& world, EntityId id) const;
  // For an event, which can then name an object that has gone.
  Participant AsParticipant(const World& world, EntityId id) const;

  // The participant may be geometry or a player too.
  bool Matches(const World& world, const Participant& participant, const Filter& filter) const;

  void Visit(StateVisitor& state);

 private:
  struct Measures {
    Mode mode = Mode::kFree;
    BodyState body{};
    double mass_kg = 0;
  };
  struct Grave {
    EntityId id;
    std::string name;
    StageObject object;
    Measures measures;
  };

  const Grave* FindGrave(const World& world, EntityId id) const;
  std::optional<Measures> Measure(const World& world, EntityId id) const;
  bool MatchesBody(const World& world, EntityId id, const Filter& filter) const;

  const Script& script_;
  Table<StageObject> living_;
  // Only ever read in the tick that filled it, so it is no part of the state.
  std::vector<Grave> graves_;
  Tick graves_tick_ = -1;
};

}  // namespace afield::stage

// All that changes while a story is played.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "script.h"

namespace afield::story {

// Actors look and think once a beat, and walk in every tick.
inline constexpr Duration kBeat = Milliseconds(100);
inline constexpr double kEyeHeightM = 1.58;

// What conditions are judged by: the facts, which everybody knows, and one view of the props.
struct Knowledge {
  std::span<const uint8_t> facts;
  std::span<const Whereabouts> props;

  bool Holds(const Condition& condition) const;
  bool Holds(std::span<const Condition> conditions) const;
};

// A method that is under way.
struct Frame {
  size_t method = 0;
  size_t step = 0;

  void Visit(StateVisitor& state);
};

// From an actor's own task down to the present action.
using Agenda = std::vector<Frame>;

// Of the present action. Its clocks stand still while somebody else has the actor's attention.
struct Progress {
  bool arrived = false;
  Duration spent{};  // On the way, and then again from arrival.
  Duration held_up{};
  size_t lines_said = 0;

  void Visit(StateVisitor& state);
};

struct Speech {
  std::string text;
  Time until{};

  void Visit(StateVisitor& state);
};

struct Gait {
  Vec3 feet_m{};
  Vec3 was_m{};  // A tick ago.
  double yaw_rad = 0;
  double walked_m = 0;
  double stride = 0;            // From 0 at rest to 1 when walking.
  std::vector<Vec3> route_m{};  // The last corner first.
  Time next_route{};
  std::optional<Vec3> faces_m{};

  void Visit(StateVisitor& state);
};

struct Actor {
  enum class Phase : uint8_t { kWings, kPlaying, kDone };

  EntityId entity{};
  Phase phase = Phase::kWings;
  Agenda agenda{};
  Progress progress{};
  Duration puzzled{};                    // What is left of the pause after a failure.
  std::optional<size_t> partner_of{};    // Whose action has their attention.
  std::vector<Whereabouts> beliefs{};    // By prop.
  std::map<size_t, int64_t> setbacks{};  // How many of a method's tries are used up.
  Gait gait{};
  Speech speech{};
  Gesture gesture = Gesture::kNone;
  Time gesture_start{};

  Vec3 eye_m() const { return gait.feet_m + kUp * kEyeHeightM; }
  void Visit(StateVisitor& state);
};

struct Prop {
  EntityId entity{};
  std::optional<Role> grip{};  // While a visitor holds it.
  bool meddled = false;        // A visitor moved it last.

  void Visit(StateVisitor& state);
};

struct Visitor {
  int player = 0;
  EntityId entity{};
  Vec3 feet_m{};  // Where they were last tracked.

  void Visit(StateVisitor& state);
};

struct StoryState {
  Random moods;
  std::vector<uint8_t> facts;
  std::vector<Actor> actors;
  std::vector<Prop> props;
  std::vector<Whereabouts> whereabouts;  // By prop.
  std::vector<EntityId> places;
  std::vector<Visitor> visitors;
  std::map<int, Speech> heard;  // By player.
  std::optional<size_t> ending;

  Knowledge truth() const { return {facts, whereabouts}; }
  Knowledge KnownTo(const Actor& actor) const { return {facts, actor.beliefs}; }
  // Whether every index is one of the script's, as in any state that playing it can reach.
  bool Fits(const Script& script) const;
  void Visit(StateVisitor& state);
};

// A story in one tick, to look at.
struct StoryView {
  const World& world;
  const Script& script;
  const StoryState& state;

  // Null between two actions.
  const Step* ActionOf(const Actor& actor) const;
};

// The same, to change.
struct Play {
  World& world;
  const Script& script;
  StoryState& state;

  StoryView view() const { return {world, script, state}; }
  void Change(std::span<const FactChange> changes, EntityId by) const;
  void Say(Actor& actor, const std::string& text, EntityId to) const;
};

// How long a subtitle stays.
Duration TimeToRead(std::string_view text);

}  // namespace afield::story

// A story as its level tells it. Things refer to each other by their index in the Script.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/game.h"
#include "floor.h"

namespace afield::story {

// How far an actor reaches for a prop or a place, seen from above.
inline constexpr double kArmsReachM = 0.9;
// How near actors come to each other, and to a visitor.
inline constexpr double kActorClearanceM = 0.5;
inline constexpr double kVisitorClearanceM = 0.6;

// Where a prop is, or is thought to be.
struct Whereabouts {
  enum class Kind : uint8_t { kLost, kLoose, kPlace, kActor, kVisitor };

  Kind kind = Kind::kLost;
  size_t index = 0;  // Of the place or the actor.
  Vec3 point_m{};    // Under it, if it is loose or at a place.

  bool Is(Kind other, size_t other_index = 0) const {
    return kind == other && index == other_index;
  }
  bool at_rest() const { return kind == Kind::kLoose || kind == Kind::kPlace; }
  void Visit(StateVisitor& state);
};

struct Condition {
  std::optional<size_t> fact{};  // Without one, it is about a prop.
  size_t prop = 0;
  Whereabouts at{};
  bool wanted = true;
};

struct FactChange {
  size_t fact = 0;
  bool value = true;
};

// All but the last are the actions.
enum class Verb : uint8_t { kGo, kTake, kPut, kGive, kSearch, kSay, kPerform, kWait, kTask };
inline constexpr std::array<std::string_view, 8> kVerbNames = {"go",     "take", "put",     "give",
                                                               "search", "say",  "perform", "wait"};

// A level can name those up to kSulk.
enum class Gesture : uint8_t { kNone, kWork, kDance, kCheer, kWave, kSulk, kShrug };

struct Step {
  Verb verb = Verb::kWait;
  size_t task = 0;
  std::optional<size_t> prop{};
  std::optional<size_t> place{};
  std::optional<size_t> partner{};  // An actor, who can be nobody else's meanwhile.
  bool to_visitor = false;
  std::vector<std::string> lines{};
  Gesture gesture = Gesture::kNone;
  std::optional<Duration> length{};  // With `until`, the most that it may take.
  std::vector<Condition> until{};
  std::vector<FactChange> changes{};
};

// One way to do a task.
struct Method {
  std::string name;
  size_t task = 0;
  std::vector<Condition> needs{};      // When it is chosen.
  std::vector<Condition> continues{};  // Then too, and until it ends.
  double chance = 1;                   // That it occurs to an actor at all.
  int64_t tries = 1;
  std::vector<Step> steps{};
};

struct Task {
  std::string name;
  std::vector<size_t> methods{};  // The preferred one first.
};

struct ActorDef {
  std::string name;
  std::string title;
  Pose pose{};
  size_t task = 0;
  double speed_mps = 0;
  Colour colour{};
  Colour skin{};
  Colour hair{};
  std::string model{};
};

struct PropPart {
  Shape shape{};
  Colour colour{};
};

struct PropDef {
  std::string name;
  std::string title;
  Whereabouts start{};
  Quat orientation{};
  std::vector<PropPart> parts{};
  std::string model{};
};

struct PlaceDef {
  std::string name;
  Pose pose{};
  bool hides = false;
};

// Something that a visitor can say. Its words are as PlainWords gives them.
struct Phrase {
  struct News {
    size_t prop = 0;
    size_t place = 0;
  };

  std::string name;
  std::vector<std::vector<std::string>> words{};  // One of each list must be heard.
  std::vector<std::string> unless{};
  std::vector<Condition> needs{};
  std::vector<FactChange> changes{};
  std::optional<size_t> actor{};
  std::string reply{};
  std::optional<News> tells{};
};

struct Ending {
  std::string name;
  std::vector<Condition> needs{};
  std::string text{};
};

struct Script {
  std::vector<ActorDef> actors;
  std::vector<PropDef> props;
  std::vector<PlaceDef> places;
  std::vector<std::string> facts;
  std::vector<Task> tasks;
  std::vector<Method> methods;
  std::vector<Phrase> phrases;
  std::vector<Ending> endings;
  Floor floor;
};

// After a mistake, which is recorded in the setup's readers, the script must not be played.
Script ReadScript(const GameSetup& setup);

}  // namespace afield::story

// A game is a pure function of its samples. It reads no clock, file or global, draws random
// numbers only from Random, and lists everything that it remembers in Visit.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/event.h"
#include "afield/random.h"
#include "afield/scene.h"
#include "afield/state.h"
#include "afield/table.h"
#include "afield/value.h"
#include "afield/world.h"

namespace afield {

class Simulation;

// A tick runs: samples, tracking, position events, React, Act, React, physics, collision events,
// React, hash.
class Game {
 public:
  Game() = default;
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game() = default;

  // Once, in tick 0, before its samples are taken. Spawn the level's entities here.
  virtual void Start(World& /*world*/) {}
  virtual void Act(World& /*world*/) {}
  // For every event in order, the game's own included.
  virtual void React(World& /*world*/, const Event& /*event*/) {}
  // Appends to the scene. It may be called any number of times, or never.
  virtual void Present(const World& /*world*/, const Viewer& /*viewer*/, Scene& /*scene*/) const {}
  // Lists everything that changes during a run. What the factory read from the level need not be.
  virtual void Visit(StateVisitor& state) = 0;
};

// The names that a game adds to the engine's. Any other name in a level, rig or event is an error.
struct Vocabulary {
  std::vector<EventType> events{};
  std::vector<std::string> entity_classes{};
  std::vector<std::string> role_parts{};
  // Unless the rig says otherwise, button n is bound to action n, and axis n to axis name n.
  std::vector<std::string> actions{};
  std::vector<std::string> axes{};
  // Every text that an event's field may hold, so that a test cannot wait for a misspelt one. The
  // key is "missed.reason", or "reason" for that field of any event.
  std::map<std::string, std::vector<std::string>, std::less<>> texts{};
  // Words and runs of words that the game listens for in the command "say". A speech device makes
  // its grammar of them: see docs/devices.md.
  std::vector<std::string> spoken{};

  // Null if the field's texts are not listed.
  const std::vector<std::string>* TextsOf(std::string_view event, std::string_view field) const;
};

struct LevelEntity {
  std::string entity_class;
  std::string name;  // May be empty.
  Pose pose;
  ValueReader properties;
};

// What a factory builds its game from. Mistakes recorded in the readers, and keys that the factory
// never asks for, refuse the run. Only `level` outlives the call.
struct GameSetup {
  const Level& level;
  uint64_t seed;
  ValueReader content;
  ValueReader settings;
  std::vector<LevelEntity> entities;
  // Starts as the definition's. Add the names that content or level define.
  Vocabulary& vocabulary;
};

// Must hold after every tick.
struct Invariant {
  std::string name;
  // Says what is wrong, if anything. `game` is one that the definition's factory made.
  std::function<std::optional<std::string>(const Game& game, const World& world)> check;
};

// Plays by emitting samples, as a person would. A replay needs only those, not the bot.
class Bot {
 public:
  Bot() = default;
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;
  virtual ~Bot() = default;

  // Appends the samples that arrive before `until`, seeing the tick before theirs. The bot numbers
  // its own streams, and declares each before using it.
  virtual void Play(const Simulation& seen, Time until, std::vector<Sample>& samples) = 0;
};

struct GameDefinition {
  std::string name;
  // Raise it with any change to what the game computes.
  uint32_t revision = 1;
  // The numbers that a designer tunes, as JSON text. A level's "content" is merged over it, and a
  // trace stores the result, so give every key that is added later a default.
  std::string_view content_json = "{}";
  Vocabulary vocabulary{};
  std::function<std::unique_ptr<Game>(const GameSetup& setup)> create{};
  std::vector<Invariant> invariants{};
  // For `--bot gun`. Without it, a generic bot shoots at the scene's hostile points.
  std::function<std::unique_ptr<Bot>(int player, uint64_t seed)> create_bot{};
};

}  // namespace afield

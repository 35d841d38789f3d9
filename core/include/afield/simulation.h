// A game and its world, stepped one tick at a time. Bots and sources look at a run through this; to
// drive one from your own loop, use afield/host.h.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/game.h"

namespace afield {

// With the samples, this is all that a run depends on.
struct RunSetup {
  std::string game;
  Value content{};  // The game's, with the level's overrides merged in.
  Value level{};
  Value rig{};  // Null is the default rig.
  uint64_t seed = 0;

  // What error messages call the level and the rig. Traces do not store these.
  std::string level_origin = "level";
  std::string rig_origin = "rig";
};

// Equal inputs give equal hashes under equal revisions. Compiler and CPU are no part of it.
struct Revision {
  uint32_t engine = 0;
  uint32_t game = 0;
  uint64_t layout = 0;  // A fingerprint of the names and types of all state.

  // "engine.game-layout", such as "1.1-9f2c41d07be3a655".
  std::string ToString() const;
  friend bool operator==(const Revision&, const Revision&) = default;
};

// The contents of the chunks of geometry that arrived during a run, by their hashes.
using CheckpointGeometry = std::map<uint64_t, std::vector<uint64_t>>;

// All state after a tick. Only a simulation of the same setup and revision can restore it.
struct Checkpoint {
  Tick tick = 0;
  uint64_t hash = 0;  // That tick's.
  std::vector<uint64_t> state{};
  // The state only refers to these, so that a trace need not repeat them in every checkpoint.
  CheckpointGeometry geometry{};

  bool operator==(const Checkpoint&) const = default;
};

struct StateField {
  std::string path;   // "game.monsters.rows[2].value.health"
  std::string value;  // Exact, for showing and comparing.
  Value data{};       // A bool, a number or text. A number that JSON cannot hold is its `value`.

  bool operator==(const StateField& other) const {
    return path == other.path && value == other.value;
  }
};

struct Violation {
  std::string invariant;
  std::string detail;
};

// The pure core: samples in, events and a hash out, one fixed tick at a time.
class Simulation {
 public:
  static constexpr Duration kCheckpointInterval = Seconds(10);

  // Refuses a mistake in the content, level or rig, naming its path.
  static absl::StatusOr<std::unique_ptr<Simulation>> Create(const GameDefinition& game,
                                                            const RunSetup& setup);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  // Steps tick `ticks()`, given the samples that arrived during it, in order.
  void Step(std::span<const Sample> samples);

  // How many ticks have been stepped.
  Tick ticks() const;
  // These describe the last tick. The hash chains all before it.
  uint64_t hash() const;
  std::span<const Event> events() const;
  const World& world() const;
  // Replaces the scene's contents.
  void Present(const Viewer& viewer, Scene& scene) const;
  // The engine's invariants and the game's.
  std::vector<Violation> CheckInvariants() const;

  Revision revision() const;
  // The engine's names and the game's.
  const Vocabulary& vocabulary() const;

  // True after the last tick of each kCheckpointInterval, when every run rebuilds its caches. Only
  // then is a checkpoint exact, so at any other time Save fails.
  bool at_checkpoint() const;
  absl::StatusOr<Checkpoint> Save() const;
  // After a failure the simulation must be discarded.
  absl::Status Restore(const Checkpoint& checkpoint);
  // The fields of state whose paths begin with `prefix`, such as "game.".
  std::vector<StateField> Describe(std::string_view prefix = {}) const;

 private:
  struct Parts;
  explicit Simulation(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace afield

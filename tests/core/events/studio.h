#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "afield/simulation.h"
#include "afield/stage.h"
#include "tests/support/matchers.h"

namespace afield {

// A role's pose at each time, or nothing while it is not tracked.
using Choreography = std::function<std::optional<Pose>(double t_s)>;

// A stage, run through the whole simulation with scripted trackers.
class Studio {
 public:
  // `level` is the members of a level's JSON, without the braces, version or game.
  explicit Studio(std::string_view level, std::vector<Rule> rules = {});
  // The message with which such a level is refused.
  static std::string MistakeIn(std::string_view level, std::vector<Rule> rules = {});

  // Before the first tick.
  void Track(std::string_view role, Choreography pose_at, int64_t every_ticks = 1);
  void Press(std::string_view role, uint32_t button, double from_s, double until_s);
  void At(double t_s, std::function<void(Stage&)> act);

  // Fails the test if an invariant breaks.
  void RunUntil(double t_s);

  const std::vector<Event>& log() const { return log_; }
  // The events so far that have one of these names, as "hit hammer glass".
  std::vector<std::string> Lines(const std::vector<std::string>& names) const;
  // The first event of that name, or an empty one.
  Event First(std::string_view name) const;
  // A break in the alternation of beginnings and endings; with `all_ended`, also one still open.
  std::optional<std::string> FindUnpaired(bool all_ended = false) const;
  // Whether a fresh simulation, restored from each checkpoint, repeats every later hash and event.
  bool RestoresExactly() const;

  const Simulation& simulation() const { return *simulation_; }
  const World& world() const { return simulation_->world(); }
  // Of a body, by name.
  BodyState operator[](std::string_view name) const;
  Vec3 PositionOf(std::string_view name) const { return (*this)[name].world_from_body.position_m; }
  Mode ModeOf(std::string_view name) const;

 private:
  struct Cue {
    Tick tick;
    std::function<void(Stage&)> act;
  };
  struct Stream {
    Role role;
    std::function<std::optional<Payload>(Tick)> payload_at;
  };
  struct Step {
    std::vector<Sample> samples;
    uint64_t hash;
    std::vector<Event> events;
  };
  class Prompter;

  absl::StatusOr<std::unique_ptr<Simulation>> Create() const;
  std::vector<Sample> SamplesOf(Tick tick);

  std::string level_;
  std::vector<Rule> rules_;
  std::vector<Cue> cues_;
  std::vector<Stream> streams_;
  std::unique_ptr<Simulation> simulation_;
  uint64_t sequence_ = 0;
  std::vector<Step> steps_;
  std::vector<Checkpoint> checkpoints_;
  std::vector<Event> log_;
};

inline Choreography StillAt(const Pose& pose) {
  return [pose](double /*t_s*/) { return pose; };
}

// A field that is a number or a vector, or zero.
template <typename T = double>
T FieldOf(const Event& event, std::string_view field) {
  const T* value = event.Get<T>(field);
  return value ? *value : T{};
}

}  // namespace afield

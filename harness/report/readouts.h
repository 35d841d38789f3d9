// What a simulation showed that has no place: the items of each player's HUD, and watched fields of
// the state. Each is kept as its changes over time.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "afield/scene.h"
#include "harness/run/state_watch.h"
#include "io/base/sink.h"

namespace afield {

class HudReadout final : public Sink {
 public:
  explicit HudReadout(TickRate rate);

  absl::Status OnTick(const Simulation& simulation) override;

  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) const;

 private:
  struct Change {
    Tick ticks = 0;
    Value shown{};  // Its text and fill, or null once it is gone.
  };
  // The player, whether it is a message, the label, and which of those with that label it is.
  using Slot = std::tuple<int, bool, std::string, int>;

  void Note(const Change& change, std::vector<Change>& changes);

  TickRate rate_;
  Tick spacing_ = 1;  // Of changes closer than this, only the last is kept.
  Scene scene_;
  std::map<Slot, std::vector<Change>> slots_;
  size_t bytes_ = 0;
  bool crowded_ = false;
};

class StateReadout final : public Sink {
 public:
  // With no patterns, it takes those of the game's numbers that change and are in no list.
  StateReadout(Tick ticks, const std::vector<std::string>& patterns);

  absl::Status OnTick(const Simulation& simulation) override;

  absl::Status CheckPatterns(const Simulation& simulation) const;
  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) &&;

 private:
  bool chosen_;
  Tick ticks_;
  Tick interval_;
  StateWatch watch_;
  std::map<std::string, Value::Array> points_;  // Times and values, by path.
};

}  // namespace afield

// The run loop. Every command and test steps a game through it, and Host is its public face.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "afield/simulation.h"
#include "io/base/sequencer.h"
#include "io/base/sink.h"

namespace afield {

// A simulation and its sources. Importing, simulating and replaying are all this one loop, and
// differ only in what feeds it and what listens.
class Run {
 public:
  static absl::StatusOr<Run> Create(const GameDefinition& game, RunSetup setup);

  const RunSetup& setup() const { return setup_; }
  const Simulation& simulation() const { return *simulation_; }
  TickRate rate() const { return simulation_->world().level().rate; }

  // Sequencer describes these. Only the length may be set once the run is playing.
  void Add(std::unique_ptr<Source> source, StreamId declared_before = 0) {
    sequencer_.Add(std::move(source), declared_before);
  }
  void SetLength(Tick ticks) { sequencer_.SetLength(ticks); }
  absl::Status Restore(const Checkpoint& checkpoint) { return simulation_->Restore(checkpoint); }

  // Steps until the run ends or, asked before each tick, `pause` says so. It can then go on.
  absl::Status Play(const std::vector<Sink*>& sinks, const std::function<bool()>& pause = nullptr);
  // Until this many ticks have been stepped in all.
  absl::Status PlayTo(Tick ticks, const std::vector<Sink*>& sinks);
  bool ended() const { return sequencer_.ended(); }

 private:
  Run(RunSetup setup, std::unique_ptr<Simulation> simulation)
      : setup_(std::move(setup)), simulation_(std::move(simulation)) {}

  RunSetup setup_;
  std::unique_ptr<Simulation> simulation_;
  Sequencer sequencer_;
};

// How many ticks it takes to cover a time.
inline Tick TicksIn(Duration duration, TickRate rate) {
  return duration > Duration{} ? rate.TickAt(Time{duration.ns - 1}) + 1 : 0;
}

}  // namespace afield

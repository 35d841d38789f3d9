#pragma once

#include <deque>

#include "harness/checks/check.h"
#include "harness/checks/recorded_outputs.h"
#include "io/host/run.h"

namespace afield {

// Compares every tick's hash, events and checkpoint with the recorded ones. After the first tick
// that differs, it waits for the next checkpoint to name the fields that do.
class HashCheck final : public Check {
 public:
  // All must outlive it.
  HashCheck(RecordedOutputs& recorded, const GameDefinition& game, const RunSetup& setup,
            Findings& findings)
      : recorded_(recorded), game_(game), setup_(setup), findings_(findings) {}

  absl::Status OnTick(const Simulation& simulation) override;
  absl::Status Finish(const Simulation& simulation) override;
  // For a run that was stopped early, where the trace may have only tags: plays the three or fewer
  // ticks that vouch for its last ones. What they do is no finding.
  absl::Status Confirm(Run& run);

  // Those for which 32 bits agree, of their own hash and later ones, which are chained to it.
  Tick verified_ticks() const { return verified_ticks_; }
  std::optional<Tick> first_divergent_tick() const { return first_divergent_tick_; }

 private:
  void Credit(int bits);
  void Diverge(const Simulation& simulation, std::string_view cause);
  void NameFields(const Simulation& simulation, const Checkpoint& checkpoint);

  RecordedOutputs& recorded_;
  const GameDefinition& game_;
  const RunSetup& setup_;
  Findings& findings_;
  Tick verified_ticks_ = 0;
  std::deque<int> unproven_;  // For each tick that agrees and is not verified, its bits so far.
  std::optional<Tick> first_divergent_tick_;
  std::optional<size_t> unexplained_;  // The index of the failure that awaits a checkpoint.
};

}  // namespace afield

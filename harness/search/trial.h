// Playing a run that may fail, crash or hang, in order to find out whether it does.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/checks/findings.h"
#include "harness/match/simulated_match.h"
#include "harness/run/run_options.h"

namespace afield {

// What a run is held to, besides the invariants.
struct Standards {
  std::optional<Document> expectations{};
  bool sync = false;
};

struct TrialResult {
  std::optional<Failure> failure{};
  std::string refusal{};  // Why the run could not be judged, if so.
  Tick ticks = 0;         // That were stepped.
  MatchCounts match{};

  void Visit(StateVisitor& state);
};

// Makes the same run each time. It is called inside a job.
using RunMaker = std::function<absl::StatusOr<PreparedRun>()>;
// Opens that run to simulated clients, the same way each time.
using MatchMaker =
    std::function<absl::StatusOr<std::unique_ptr<SimulatedMatch>>(PreparedRun&, Findings&)>;

struct TrialScope {
  Sink* listener = nullptr;
  // Stops after this many ticks of the run, and leaves unjudged whatever only its end could show.
  std::optional<Tick> until{};
  bool varied = false;  // It is one of many variations of a run.
};

// Plays until the first failure or, given `wanted`, the first like it.
TrialResult Try(const RunMaker& make, const Standards& standards, const Failure* wanted,
                Pulse& pulse, const MatchMaker& open = nullptr, const TrialScope& scope = {});

// The same in a job of its own, where a crash or a hang is a failure too.
TrialResult TryInJob(const RunMaker& make, const Standards& standards, const Failure* wanted,
                     JobLimits limits);

}  // namespace afield

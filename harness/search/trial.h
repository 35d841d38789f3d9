// Playing a run that may fail, crash or hang, in order to find out whether it does.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/checks/findings.h"
#include "harness/match/simulated_match.h"
#include "harness/run/run_options.h"
#include "io/host/recorder.h"

namespace afield {

// What a run is held to, besides the invariants.
struct Standards {
  std::optional<Document> expectations{};
  bool sync = false;
};

struct TrialResult {
  std::optional<Failure> failure{};
  std::string refusal{};  // Why the run could not be judged, if so.
  Tick ticks = 0;
  MatchCounts match{};

  void Visit(StateVisitor& state);
};

// Makes the same run each time. It is called inside a job.
using RunMaker = std::function<absl::StatusOr<PreparedRun>()>;
// Opens that run to simulated clients, the same way each time.
using MatchMaker =
    std::function<absl::StatusOr<std::unique_ptr<SimulatedMatch>>(PreparedRun&, Findings&)>;

// Plays until the first failure or, given `wanted`, the first like it.
TrialResult Try(const RunMaker& make, const Standards& standards, const Failure* wanted,
                Pulse& pulse, const MatchMaker& open = nullptr);

// Writes the run as far as the tick of its failure, in a job of its own.
absl::Status SaveFailure(const RunMaker& make, const Failure& failure, const Output& output,
                         const Provenance& provenance, JobLimits limits,
                         const MatchMaker& open = nullptr);

}  // namespace afield

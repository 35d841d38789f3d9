#include "harness/search/trial.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/expectation_check.h"
#include "harness/checks/live_checks.h"

namespace afield {
namespace {

absl::Status TryInto(const RunMaker& make, const MatchMaker& open, const Standards& standards,
                     const Failure* wanted, Pulse& pulse, TrialResult& result) {
  AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared, make());
  Run& run = prepared.run;
  Findings findings;
  std::vector<std::unique_ptr<Check>> checks;
  checks.push_back(std::make_unique<InvariantCheck>(findings));
  if (standards.sync)
    checks.push_back(std::make_unique<SyncCheck>(*prepared.game, run.setup(), findings));
  if (standards.expectations) {
    AFIELD_ASSIGN_OR_RETURN(
        const Expectations expectations,
        ReadExpectations(*standards.expectations, run.simulation().vocabulary()));
    checks.push_back(std::make_unique<ExpectationCheck>(expectations, TimeWindow{}, findings));
  }
  const SimulatedMatch* match = nullptr;
  if (open) {
    AFIELD_ASSIGN_OR_RETURN(std::unique_ptr<SimulatedMatch> opened, open(prepared, findings));
    match = opened.get();
    checks.push_back(std::move(opened));
  }
  std::vector<Sink*> sinks = {&pulse};
  for (const auto& check : checks) sinks.push_back(check.get());

  const auto found = [&] {
    const auto failure = std::find_if(
        findings.failures.begin(), findings.failures.end(),
        [wanted](const Failure& f) { return wanted == nullptr || f.SameWayAs(*wanted); });
    if (failure != findings.failures.end()) result.failure = *failure;
    return result.failure.has_value();
  };
  AFIELD_RETURN_IF_ERROR(run.Play(sinks, found));
  result.ticks = run.simulation().ticks();
  if (!found()) {
    for (const auto& check : checks) AFIELD_RETURN_IF_ERROR(check->Finish(run.simulation()));
    found();
  }
  if (match != nullptr) result.match = match->counts();
  return absl::OkStatus();
}

// For a run whose last step would never return.
class StopBeforeLastStep final : public Sink {
 public:
  explicit StopBeforeLastStep(const Run& run) : run_(run) {}

  absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> /*samples*/) override {
    return run_.ended() ? absl::CancelledError("") : absl::OkStatus();
  }

 private:
  const Run& run_;
};

absl::Status Record(const RunMaker& make, const MatchMaker& open, const Failure& failure,
                    const Output& output, const Provenance& provenance, Pulse& pulse) {
  AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared, make());
  Run& run = prepared.run;
  AFIELD_ASSIGN_OR_RETURN(const std::unique_ptr<Recorder> recorder,
                          Recorder::Create(output, prepared.input_paths, run, provenance));
  run.SetLength(failure.tick.value_or(0) + 1);
  StopBeforeLastStep stop(run);
  std::vector<Sink*> sinks = {&pulse, recorder.get()};
  Findings found_again;
  std::unique_ptr<SimulatedMatch> match;
  if (open) {
    AFIELD_ASSIGN_OR_RETURN(match, open(prepared, found_again));
    sinks.push_back(match.get());
  }
  // The trace then has the fatal tick's inputs and no hash for it, and so repeats the failure.
  if (failure.kind == Failure::Kind::kCrash || failure.kind == Failure::Kind::kHang) {
    sinks.push_back(&stop);
  }
  absl::Status played = run.Play(sinks);
  return played.ok() || absl::IsCancelled(played) ? recorder->Close() : played;
}

}  // namespace

void TrialResult::Visit(StateVisitor& state) {
  state.Field("failure", failure);
  state.Field("refusal", refusal);
  state.Field("ticks", ticks);
  state.Field("match", match);
}

TrialResult Try(const RunMaker& make, const Standards& standards, const Failure* wanted,
                Pulse& pulse, const MatchMaker& open) {
  TrialResult result;
  result.refusal = std::string(TryInto(make, open, standards, wanted, pulse, result).message());
  return result;
}

absl::Status SaveFailure(const RunMaker& make, const Failure& failure, const Output& output,
                         const Provenance& provenance, JobLimits limits, const MatchMaker& open) {
  limits.quiet = true;
  std::string error;
  AFIELD_RETURN_IF_ERROR(RunJobs<std::string>(
      1, limits,
      [&](size_t /*index*/, Pulse& pulse) {
        return std::string(Record(make, open, failure, output, provenance, pulse).message());
      },
      [&](size_t /*index*/, std::string result, const Death* death) {
        error = death == nullptr
                    ? std::move(result)
                    : Cat(output.path, ": was not written, because the run died (", death->cause,
                          ") outside a tick's step. The fault is in a source, a bot, "
                          "Present or the game's factory, which no trace repeats.");
      }));
  return error.empty() ? absl::OkStatus() : absl::AbortedError(error);
}

}  // namespace afield

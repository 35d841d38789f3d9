#include "harness/search/trial.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/checks/expectation_check.h"
#include "harness/checks/live_checks.h"
#include "harness/run/within_memory.h"

namespace afield {
namespace {

absl::Status TryInto(const RunMaker& make, const MatchMaker& open, const Standards& standards,
                     const Failure* wanted, const TrialScope& scope, Pulse& pulse,
                     TrialResult& result) {
  AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared, make());
  Run& run = prepared.run;
  const Tick first = run.simulation().ticks();
  TimeWindow heard;
  if (first > 0) heard.from = run.rate().EndOf(first);
  Findings findings;
  std::vector<std::unique_ptr<Check>> checks;
  checks.push_back(std::make_unique<InvariantCheck>(findings));
  bool sync = standards.sync;
  if (standards.expectations) {
    AFIELD_ASSIGN_OR_RETURN(
        Expectations expectations,
        ReadExpectations(*standards.expectations, run.simulation().vocabulary()));
    expectations.unrepeatable.clear();
    sync |= expectations.sync;
    auto check = std::make_unique<ExpectationCheck>(expectations, run.setup(), heard, findings);
    if (scope.varied) check->AllowUnspawned();
    checks.push_back(std::move(check));
  }
  if (sync) checks.push_back(std::make_unique<SyncCheck>(*prepared.game, run.setup(), findings));
  const SimulatedMatch* match = nullptr;
  if (open) {
    AFIELD_ASSIGN_OR_RETURN(std::unique_ptr<SimulatedMatch> opened, open(prepared, findings));
    match = opened.get();
    checks.push_back(std::move(opened));
  }
  std::vector<Sink*> sinks = {&pulse};
  for (const auto& check : checks) sinks.push_back(check.get());
  if (scope.listener != nullptr) sinks.push_back(scope.listener);

  const auto found = [&] {
    const auto failure = std::find_if(
        findings.failures.begin(), findings.failures.end(),
        [wanted](const Failure& f) { return wanted == nullptr || f.SameWayAs(*wanted); });
    if (failure != findings.failures.end()) result.failure = *failure;
    return result.failure.has_value();
  };
  const absl::Status played = run.Play(
      sinks, [&] { return found() || (scope.until && run.simulation().ticks() >= *scope.until); });
  result.ticks = run.simulation().ticks() - first;
  AFIELD_RETURN_IF_ERROR(played);
  if (!found() && !scope.until) {
    for (const auto& check : checks) AFIELD_RETURN_IF_ERROR(check->Finish(run.simulation()));
    found();
  }
  if (match != nullptr) result.match = match->counts();
  return absl::OkStatus();
}

}  // namespace

void TrialResult::Visit(StateVisitor& state) {
  state.Field("failure", failure);
  state.Field("refusal", refusal);
  state.Field("ticks", ticks);
  state.Field("match", match);
}

TrialResult Try(const RunMaker& make, const Standards& standards, const Failure* wanted,
                Pulse& pulse, const MatchMaker& open, const TrialScope& scope) {
  TrialResult result;
  const absl::StatusOr<bool> judged = WithinMemory<bool>([&]() -> absl::StatusOr<bool> {
    AFIELD_RETURN_IF_ERROR(TryInto(make, open, standards, wanted, scope, pulse, result));
    return true;
  });
  result.refusal = std::string(judged.status().message());
  return result;
}

TrialResult TryInJob(const RunMaker& make, const Standards& standards, const Failure* wanted,
                     JobLimits limits) {
  limits.quiet = true;
  TrialResult result;
  const absl::Status started = RunJobs<TrialResult>(
      1, limits,
      [&](size_t /*index*/, Pulse& pulse) { return Try(make, standards, wanted, pulse); },
      [&result](size_t /*index*/, TrialResult found, const Death* death) {
        result = death != nullptr ? TrialResult{FailureOf(*death)} : std::move(found);
      });
  if (!started.ok()) result.refusal = std::string(started.message());
  return result;
}

}  // namespace afield

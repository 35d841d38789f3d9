// Simulating one trace again, and judging the result.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/checks/event_comparison.h"
#include "harness/checks/findings.h"
#include "harness/run/trace_run.h"

namespace afield {

struct ReplayOptions {
  // "bits", "events", "invariants" or "sync". Empty picks the strictest that can hold.
  std::string check{};
  std::string expect{};  // Empty looks beside the trace.
  TraceChanges changes{.current_content = true};
  std::optional<double> from_s{};
  std::optional<double> to_s{};
  // How far an event may move. By default not at all, unless a revision was raised or the level or
  // rig is another.
  std::optional<double> tolerance_s{};
  double field_tolerance = kDefaultFieldTolerance;
  std::vector<std::string> ignored{};  // As EventTolerance has them.
  std::string against{};               // Another build to compare with, instead of the recording.
  // Rewrites the trace's outputs instead of comparing with them, unless another check fails.
  bool update = false;
};

struct EventCount {
  int64_t recorded = 0;
  int64_t now = 0;

  void Visit(StateVisitor& state);
};

struct ReplayReport {
  std::string check{};
  std::string refusal{};  // Why the trace could not be judged, if so.
  Findings findings{};
  // These cover what was played, which with from_s and to_s is not the whole run.
  Tick ticks = 0;
  Tick verified_ticks = 0;
  int64_t samples = 0;
  int64_t events = 0;
  Duration duration{};
  std::optional<uint64_t> final_hash{};
  std::optional<Tick> first_divergent_tick{};
  int64_t expectations = 0;
  bool updated = false;
  std::map<std::string, EventCount> event_counts{};
  std::vector<std::string> never_raised{};  // Of the events that the game declares.
  bool changed = false;                     // Its results are not the recorded ones.
  std::vector<std::string> event_names{};   // What could be ignored, if anything is.

  bool ok() const { return refusal.empty() && findings.failures.empty(); }
  void Visit(StateVisitor& state);
};

// `listener` hears every tick that is stepped.
ReplayReport ReplayTrace(const GameCatalog& games, const std::string& path,
                         const ReplayOptions& options, Sink* listener = nullptr);

// What to tell the user about a trace's losses: a line each, and the remedy.
std::string DescribeLosses(const std::string& path, std::span<const TraceLoss> losses);

}  // namespace afield

// One page about one trace, of a size that does not grow with it, and one about a corpus.
// docs/report.md describes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "afield/value.h"
#include "harness/checks/replay.h"
#include "harness/run/game_catalog.h"
#include "io/trace/trace_reader.h"

namespace afield {

struct ReportOptions {
  std::string why_not_simulated{};  // Completes "because". Empty simulates, if the game is there.
  TraceChanges changes{.current_content = true};
  std::vector<std::string> watched{};     // Patterns, as StateWatch takes them.
  std::optional<ReplayReport> verdict{};  // What `replay` made of the trace.
  Sink* listener = nullptr;               // Hears every tick that is stepped.
};

// All that the page shows, as page/types.js describes it. Events, shots and health come from what
// was recorded, in any game's trace, whole or not. The scene comes from a simulation.
Value GatherReport(const GameCatalog& games, const TraceReader& trace, const TraceSurvey& survey,
                   const ReportOptions& options = {});

// Each is an HTML file that needs nothing else.
std::string RenderReportPage(const Value& report);
std::string RenderCorpusPage(const Value& corpus);

}  // namespace afield

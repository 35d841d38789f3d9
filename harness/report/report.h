// One page about one trace, of a size that does not grow with it. docs/report.md describes it.
#pragma once

#include <string>

#include "afield/value.h"
#include "harness/run/game_catalog.h"
#include "io/trace/trace_reader.h"

namespace afield {

// All that the page shows, as page/types.js describes it. It comes from what was recorded, in any
// game's trace, whole or not. Only if `games` has the trace's game and revision, and `simulate` is
// set, are the paths those of a simulation.
Value GatherReport(const GameCatalog& games, const TraceReader& trace, const TraceSurvey& survey,
                   bool simulate);

// An HTML file that needs nothing else.
std::string RenderReportPage(const Value& report);

}  // namespace afield

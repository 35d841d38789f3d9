#pragma once

#include "io/trace/trace_reader.h"

namespace afield {

// A list of expectations that the trace's recorded events meet, with room for the game to be
// retuned: how often each subject does each thing, and when it first does.
Value DraftExpectations(const TraceReader& trace);

}  // namespace afield

// Keeps a failure that a search found: as a trace that ends at its tick and, beside it, whatever
// else `replay` needs in order to fail in the same way.
#pragma once

#include <string>

#include "harness/search/trial.h"
#include "io/host/recorder.h"

namespace afield {

// Writes the trace, in a job of its own.
absl::Status SaveFailure(const RunMaker& make, const Failure& failure, const Output& output,
                         const Provenance& provenance, JobLimits limits,
                         const MatchMaker& open = nullptr);

// The text of the trace's NAME.expect.json. Empty if the trace fails by itself.
std::string ExpectationsFor(const Failure& failure, const Standards& standards);
// The same for a failure that the trace does not repeat, and that `command` does.
std::string ExpectationsForUnrepeatable(const Failure& failure, const std::string& command);

// Writes that text beside the trace, unless the file there asks for as much already.
absl::Status SaveExpectations(const std::string& text, const Output& trace);

}  // namespace afield

#pragma once

#include <memory>

#include "afield/game.h"
#include "afield/source.h"

namespace afield {

struct SourceContext {
  const GameDefinition& game;
  uint64_t seed = 0;  // Differs between the sources of a run.
};

// One entry of a scenario's "sources", by its "kind". Mistakes are recorded in `in`, and the result
// may then be null.
std::unique_ptr<Source> MakeScenarioSource(const ValueReader& in, const SourceContext& context);

}  // namespace afield

// Finds a scenario's kind of source among the program's and the engine's, and makes it.
#pragma once

#include <memory>
#include <span>

#include "afield/bot.h"

namespace afield {

// One entry of a scenario's "sources", by its "kind". Mistakes are recorded in `in`, and the result
// may then be null.
std::unique_ptr<Source> MakeScenarioSource(const ValueReader& in, const SourceContext& context,
                                           std::span<const SourceKind> own);

}  // namespace afield

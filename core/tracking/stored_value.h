#pragma once

#include <string_view>

#include "afield/state.h"
#include "afield/value.h"

namespace afield {

// Lists a value tree as state, as a flat list of its nodes.
void VisitValue(StateVisitor& state, std::string_view name, Value& value);

}  // namespace afield

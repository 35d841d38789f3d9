// Stores the trees of values that headers, declarations and commands hold, as JSON text where that
// is exact.
#pragma once

#include "afield/value.h"
#include "io/trace/codec/fields.h"
#include "json_generated.h"

namespace afield {

// Any tree up to 256 levels deep reads back bit for bit. A null one makes no table.
Offset<trace::Json> EncodeJson(Builder& builder, const Value& value);
[[nodiscard]] bool DecodeJson(const trace::Json* json, TextBudget& budget, Value& value);

}  // namespace afield

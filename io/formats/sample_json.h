// Payloads from the JSON that `afield export samples` writes.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "afield/sample.h"
#include "afield/value.h"

namespace afield {

// `kind` is as KindName gives it. Keys that are not the kind's are ignored, so that other programs
// can add their own. An error gives the cause alone.
absl::StatusOr<Payload> PayloadFromJson(std::string_view kind, const Value& object);

}  // namespace afield

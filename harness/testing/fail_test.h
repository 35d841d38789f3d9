// How the testing library reports a mistake: by throwing, which fails a GoogleTest test with the
// message and lets rapidcheck shrink the case.
#pragma once

#include <stdexcept>
#include <utility>

#include "absl/status/statusor.h"
#include "afield/text.h"

namespace afield {

template <typename... Pieces>
[[noreturn]] void FailTest(const Pieces&... pieces) {
  throw std::runtime_error(Cat(pieces...));
}

inline void OrFailTest(const absl::Status& status) {
  if (!status.ok()) FailTest(status.message());
}

template <typename T>
T OrFailTest(absl::StatusOr<T> result) {
  OrFailTest(result.status());
  return *std::move(result);
}

}  // namespace afield

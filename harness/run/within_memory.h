// Turns a lack of memory into a refusal, around a whole command.
#pragma once

#include <new>

#include "absl/status/statusor.h"

namespace afield {

// An input that is within every limit can still be too much for a small machine.
template <typename Result, typename Work>
absl::StatusOr<Result> WithinMemory(const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError(
        "there is not enough memory for this input. Use a smaller one, or allow more memory.");
  }
}

}  // namespace afield

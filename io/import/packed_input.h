// A recording that is compressed, or in an archive. It is unpacked, and opened as any other.
#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "io/import/import_format.h"

namespace afield {

struct PlainFormats {
  // Empty if no format recognises it.
  std::function<std::string(const Probe&)> name_of;
  std::function<absl::StatusOr<OpenedInput>(const Probe&)> open;
};

// An archive's recording is a folder that a format knows, or else its one file that is a recording.
// Paths and messages are in terms of the archive.
absl::StatusOr<OpenedInput> OpenPackedInput(const std::string& path, const PlainFormats& formats);

}  // namespace afield

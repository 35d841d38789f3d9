// Well-known formats that afield does not read. Each is named, with the way to convert it, so that
// nobody is told that such a file is a broken table or mesh.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"

namespace afield {

enum class FileUse : uint8_t { kRecording, kMap };

// Refuses a file whose first bytes are those of such a format.
absl::Status RefuseUnreadFormat(std::string_view path, std::string_view bytes, FileUse use);

}  // namespace afield

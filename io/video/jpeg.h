// JPEG, in which traces store a camera's frames.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "io/trace/picture.h"

namespace afield {

// Of a camera's frame: enough for 4K video either way up.
inline constexpr int kMaxFrameSidePx = 4096;

// Empty if the picture is, or if memory runs out.
std::vector<uint8_t> EncodeJpeg(const Picture& picture);
// Nothing if the bytes are not a whole JPEG picture within kMaxFrameSidePx.
std::optional<Picture> DecodeJpeg(std::span<const uint8_t> bytes);

}  // namespace afield

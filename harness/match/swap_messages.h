// What the nodes of a CAVE and the server say to each other, as side messages of a match. Each
// states all that its sender knows, so any may be lost or repeated.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "afield/time.h"

namespace afield {

// The others wait this long for a node's picture, and then go on without it.
inline constexpr Duration kLongestSwapWait = Milliseconds(500);
// Each side says again what it last said, this often, until it is answered.
inline constexpr Duration kSwapRepeat = Milliseconds(20);

// From a node.
struct FrameDrawn {
  int player = 1;     // Whose head it draws for. The nodes of one player swap together.
  int64_t frame = 0;  // The newest that it has finished. Frames count from 1.

  std::string Encode() const;
  static std::optional<FrameDrawn> Decode(std::string_view bytes);
  bool operator==(const FrameDrawn&) const = default;
};

// From the server: show the frame before this one, and draw this one.
struct FrameCue {
  int64_t frame = 0;
  Tick tick = 0;

  std::string Encode() const;
  static std::optional<FrameCue> Decode(std::string_view bytes);
  bool operator==(const FrameCue&) const = default;
};

}  // namespace afield

#include "harness/match/swap_messages.h"

#include <array>

#include "afield/role.h"

namespace afield {
namespace {

// A message is its tag and then two numbers, each of six bytes with the lowest first.
constexpr char kDrawnTag = 'd';
constexpr char kCueTag = 'c';
constexpr size_t kSwapNumberBytes = 6;
using SwapNumbers = std::array<int64_t, 2>;

std::string Tagged(char tag, const SwapNumbers& numbers) {
  std::string bytes(1, tag);
  for (const int64_t number : numbers) {
    for (size_t i = 0; i < kSwapNumberBytes; ++i) bytes += static_cast<char>(number >> (8 * i));
  }
  return bytes;
}

std::optional<SwapNumbers> Untagged(char tag, std::string_view bytes) {
  SwapNumbers numbers{};
  if (bytes.size() != 1 + numbers.size() * kSwapNumberBytes || bytes.front() != tag) {
    return std::nullopt;
  }
  size_t at = 1;
  for (int64_t& number : numbers) {
    for (size_t i = 0; i < kSwapNumberBytes; ++i) {
      number |= int64_t{static_cast<uint8_t>(bytes[at++])} << (8 * i);
    }
  }
  return numbers;
}

}  // namespace

std::string FrameDrawn::Encode() const { return Tagged(kDrawnTag, {player, frame}); }

std::optional<FrameDrawn> FrameDrawn::Decode(std::string_view bytes) {
  const std::optional<SwapNumbers> numbers = Untagged(kDrawnTag, bytes);
  if (!numbers || numbers->front() < 1 || numbers->front() > kMaxPlayers) return std::nullopt;
  return FrameDrawn{static_cast<int>(numbers->front()), numbers->back()};
}

std::string FrameCue::Encode() const { return Tagged(kCueTag, {frame, tick}); }

std::optional<FrameCue> FrameCue::Decode(std::string_view bytes) {
  const std::optional<SwapNumbers> numbers = Untagged(kCueTag, bytes);
  if (!numbers) return std::nullopt;
  return FrameCue{numbers->front(), numbers->back()};
}

}  // namespace afield

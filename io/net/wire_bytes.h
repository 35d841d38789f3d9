// The few fixed fields that lie outside FlatBuffers. Numbers are little-endian.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace afield {

// The first byte of every datagram.
enum class DatagramKind : uint8_t { kHello = 1, kChallenge, kRebuff, kSealed };

inline bool IsOfKind(std::string_view datagram, DatagramKind kind) {
  return !datagram.empty() && datagram[0] == static_cast<char>(kind);
}

inline const uint8_t* WireBytes(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}
inline std::string_view WireText(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline void AppendWireNumber(uint64_t number, size_t bytes, std::string& out) {
  for (size_t i = 0; i < bytes; ++i) out.push_back(static_cast<char>(number >> (8 * i)));
}
// From at most eight bytes.
inline uint64_t WireNumber(std::string_view bytes) {
  uint64_t number = 0;
  for (size_t i = 0; i < bytes.size(); ++i) number |= uint64_t{WireBytes(bytes)[i]} << (8 * i);
  return number;
}

}  // namespace afield

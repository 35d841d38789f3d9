#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "afield/math.h"

namespace afield {

// Reads numbers that are aligned to their size, as VRPN and CDR lay them out. Reading past the end
// gives zeros, and is remembered.
class AlignedReader {
 public:
  AlignedReader(std::string_view bytes, std::endian order) : bytes_(bytes), order_(order) {}

  template <typename T>
  T Read() {
    offset_ += (sizeof(T) - offset_ % sizeof(T)) % sizeof(T);
    std::array<char, sizeof(T)> raw{};
    const std::string_view bytes = Bytes(sizeof(T));
    std::copy(bytes.begin(), bytes.end(), raw.begin());
    if (order_ != std::endian::native) std::reverse(raw.begin(), raw.end());
    return std::bit_cast<T>(raw);
  }
  Vec3 Vector() { return {Read<double>(), Read<double>(), Read<double>()}; }
  Quat Rotation() { return {Read<double>(), Read<double>(), Read<double>(), Read<double>()}; }

  std::string_view Bytes(size_t count) {
    overrun_ = overrun_ || count > remaining();
    if (overrun_) return {};
    offset_ += count;
    return bytes_.substr(offset_ - count, count);
  }
  // A 32-bit count, then that many bytes, which end in a NUL.
  std::string_view Text() {
    const std::string_view text = Bytes(Read<uint32_t>());
    return text.substr(0, text.find('\0'));
  }

  size_t remaining() const { return bytes_.size() - std::min(offset_, bytes_.size()); }
  bool overrun() const { return overrun_; }

 private:
  std::string_view bytes_;
  std::endian order_;
  size_t offset_ = 0;
  bool overrun_ = false;
};

}  // namespace afield

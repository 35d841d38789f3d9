#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace afield {

// Turns UTF-16 and UTF-32 into UTF-8, piece by piece, and lets any other bytes through.
class Utf8Stream {
 public:
  // `head` is the start of the input, which shows its encoding by a byte order mark or its zeros.
  explicit Utf8Stream(std::string_view head);

  // The result lasts until the next call, and no longer than `bytes`.
  std::string_view Convert(std::string_view bytes);

 private:
  void AppendUnit(uint32_t unit);

  size_t unit_size_ = 1;
  bool big_endian_ = false;
  uint32_t unit_ = 0;
  size_t unit_bytes_ = 0;
  uint32_t high_surrogate_ = 0;
  std::string converted_;
};

}  // namespace afield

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

// A whole text file as UTF-8 with no byte order mark.
std::string ToUtf8(std::string_view bytes);

// The length of the well-formed UTF-8 sequence that `text` begins with, or zero.
size_t Utf8SequenceLength(std::string_view text);

// Well-formed UTF-8 with no control character but newline and tab: other bytes become "\x1b" and
// the like. Safe for a terminal, and valid in XML.
std::string Printable(std::string_view text);

}  // namespace afield

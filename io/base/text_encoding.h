// Text that comes from outside: decoding it, and making it safe to show.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace afield {

// Turns UTF-16 with a byte order mark, as Excel and PowerShell save it, into UTF-8 piece by piece.
// It lets any other bytes through.
class Utf8Stream {
 public:
  // `head` is the start of the input.
  explicit Utf8Stream(std::string_view head);

  // The result lasts until the next call, and no longer than `bytes`.
  std::string_view Convert(std::string_view bytes);

 private:
  std::shared_ptr<void> converter_;
  std::string unconverted_;  // Part of a character.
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

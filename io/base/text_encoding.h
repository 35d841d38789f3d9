#pragma once

#include <string>
#include <string_view>

namespace afield {

// A whole text file as UTF-8 with no byte order mark. It may have been UTF-16, marked or not.
std::string ToUtf8(std::string_view bytes);

// The length of the well-formed UTF-8 sequence that `text` begins with, or zero.
size_t Utf8SequenceLength(std::string_view text);

// Well-formed UTF-8 with no control character but newline and tab: other bytes become "\x1b" and
// the like. Safe for a terminal, and valid in XML.
std::string Printable(std::string_view text);

}  // namespace afield

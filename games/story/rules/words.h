// The text that a visitor says.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace afield::story {

// " bram dont go " for "Bram, don't go!": small letters and no punctuation, with a space on either
// side of each word, so that finding one in another finds only whole words. Empty without words.
std::string PlainWords(std::string_view text);

// At most that many bytes, without splitting a character of UTF-8.
std::string_view Shortened(std::string_view text, size_t most);

}  // namespace afield::story

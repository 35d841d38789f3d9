// The text that a visitor says.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace afield::story {

// " bram dont go " for "Bram, don't go!": small letters and no punctuation, with a space on either
// side of each word, so that finding one in another finds only whole words. Empty without words.
std::string PlainWords(std::string_view text);

}  // namespace afield::story

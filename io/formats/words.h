// Names and cells as people type them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace afield {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

// Without the spaces, tabs and no-break spaces at either end.
std::string_view Trimmed(std::string_view text);
std::string Lowered(std::string_view text);

// In lower case, split at punctuation and at humps: "HMDPos.x" is hmd, pos, x. The signs for micro,
// degree and squared are spelt u, deg and 2.
std::vector<std::string> WordsOf(std::string_view name);

// In lower case, without punctuation or control characters at either end: " Head." is head.
std::string PlainLabel(std::string_view label);

// Whether `word` is one of the space-separated words of `list`.
bool IsAmong(std::string_view word, std::string_view list);

}  // namespace afield

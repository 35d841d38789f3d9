#include "io/formats/words.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"

namespace afield {
namespace {

bool IsUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool IsLower(char c) { return c >= 'a' && c <= 'z'; }

bool BeginsHump(std::string_view name, size_t i) {
  if (i == 0 || !IsUpper(name[i])) return false;
  return !IsUpper(name[i - 1]) || (i + 1 < name.size() && IsLower(name[i + 1]));
}

}  // namespace

std::string_view Trimmed(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  while (!text.empty()) {
    if (text.front() == ' ' || text.front() == '\t') {
      text.remove_prefix(1);
    } else if (text.back() == ' ' || text.back() == '\t') {
      text.remove_suffix(1);
    } else if (text.starts_with(kNoBreakSpace)) {
      text.remove_prefix(2);
    } else if (text.ends_with(kNoBreakSpace)) {
      text.remove_suffix(2);
    } else {
      break;
    }
  }
  return text;
}

std::string Lowered(std::string_view text) { return absl::AsciiStrToLower(ForAbseil(text)); }

std::vector<std::string> WordsOf(std::string_view name) {
  // The signs in UTF-8, in both cases, and then in Windows-1252.
  const std::string plain =
      absl::StrReplaceAll(ForAbseil(name), {{"\xC2\xB5", "u"},
                                            {"\xCE\xBC", "u"},
                                            {"\xCE\x9C", "u"},
                                            {"\xCA\xAF", "u"},  // WitMotion's.
                                            {"\xC2\xB0", "deg"},
                                            {"\xC2\xB2", "2"},
                                            {"\xB5", "u"},
                                            {"\xB0", "deg"},
                                            {"\xB2", "2"}});
  std::vector<std::string> words(1);
  for (size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    const bool in_word = IsUpper(c) || IsLower(c) || IsDigit(c);
    if ((!in_word || BeginsHump(plain, i)) && !words.back().empty()) words.emplace_back();
    if (in_word) words.back() += absl::ascii_tolower(static_cast<unsigned char>(c));
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string PlainLabel(std::string_view label) {
  const auto is_mark = [](char c) {
    return static_cast<unsigned char>(c) < 0x80 && !IsUpper(c) && !IsLower(c) && !IsDigit(c);
  };
  while (!label.empty() && is_mark(label.front())) label.remove_prefix(1);
  while (!label.empty() && is_mark(label.back())) label.remove_suffix(1);
  return Lowered(label);
}

bool IsAmong(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    const size_t length = std::min(list.find(' '), list.size());
    if (list.substr(0, length) == word) return true;
    list.remove_prefix(std::min(length + 1, list.size()));
  }
  return false;
}

}  // namespace afield

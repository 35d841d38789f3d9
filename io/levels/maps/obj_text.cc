#include "io/levels/maps/obj_text.h"

#include <vector>

#include "absl/strings/str_split.h"
#include "afield/text.h"
#include "core/base/number_text.h"

namespace afield {
namespace {

std::vector<std::string_view> ObjWords(absl::string_view line) {
  std::vector<std::string_view> words;
  for (const absl::string_view word :
       absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    if (word.front() == '#') break;
    words.emplace_back(word.data(), word.size());
  }
  return words;
}

bool IsObjVertex(const std::vector<std::string_view>& words) {
  return words.size() >= 4 && ParseFinite(words[1]) && ParseFinite(words[2]) &&
         ParseFinite(words[3]);
}

}  // namespace

bool LooksLikeObj(std::string_view text) {
  for (const absl::string_view line : absl::StrSplit(ForAbseil(text.substr(0, 8192)), '\n')) {
    const std::vector<std::string_view> words = ObjWords(line);
    if (IsObjVertex(words) && words[0] == "v") return true;
  }
  return false;
}

absl::StatusOr<std::string> CleanObj(std::string_view text, std::string_view path) {
  std::string clean;
  int line_number = 0;
  double vertices = 0;
  double highest_index = 0;
  int highest_line = 0;
  for (const absl::string_view line : absl::StrSplit(ForAbseil(text), '\n')) {
    ++line_number;
    const std::vector<std::string_view> words = ObjWords(line);
    if (words.empty()) continue;
    for (const std::string_view word : words) clean.append(word) += ' ';
    clean.back() = '\n';
    const bool continues = words.back().ends_with('\\');
    const auto error = [&](const auto&... pieces) {
      return BadInput(path, ":", line_number, ": ", pieces..., " Correct it, or export again.");
    };
    if (words[0] == "v") {
      ++vertices;
      if (!continues && !IsObjVertex(words)) {
        return error("a vertex needs three numbers, as in 'v 1.5 0 -2'.");
      }
    } else if (words[0] == "f" && !continues) {
      if (words.size() < 4) return error("a face needs three or more vertices.");
      for (size_t i = 1; i < words.size(); ++i) {
        const double index = ParseFinite(words[i].substr(0, words[i].find('/'))).value_or(0);
        if (index == 0 || index < -vertices || index != std::floor(index)) {
          return error("'", words[i].substr(0, 30), "' is not the number of a vertex.");
        }
        if (index > highest_index) highest_line = line_number;
        highest_index = std::max(highest_index, index);
      }
    }
  }
  if (highest_index <= vertices) return clean;
  return BadInput(path, ":", highest_line, ": a face uses vertex ", highest_index,
                  ", but the file has only ", vertices, ". Correct it, or export again.");
}

}  // namespace afield

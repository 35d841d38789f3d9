#include "io/levels/maps/ply_check.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_split.h"
#include "afield/text.h"
#include "core/base/number_text.h"

namespace afield {
namespace {

struct PlyElement {
  double count = 0;
  std::vector<bool> property_is_list{};
};

std::vector<std::string> PlyWords(absl::string_view line) {
  return absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
}

bool HasEveryProperty(const std::vector<std::string>& words, const PlyElement& element) {
  size_t at = 0;
  for (const bool is_list : element.property_is_list) {
    if (at >= words.size()) return false;
    const double length = is_list ? ParseFinite(words[at]).value_or(-1) : 0;
    if (length < 0 || length > static_cast<double>(words.size())) return false;
    at += 1 + static_cast<size_t>(length);
  }
  return at <= words.size();
}

// Assimp notices a binary file that is cut short, but only once it has made room for all of it.
absl::Status CheckCounts(const std::vector<PlyElement>& elements, size_t file_bytes,
                         std::string_view path) {
  for (const PlyElement& element : elements) {
    if (element.count >= 0 && element.count <= static_cast<double>(file_bytes)) continue;
    return BadInput(path, ": the header promises ", element.count, " elements, in a file of ",
                    file_bytes, " bytes. It is cut short or damaged: copy or export it again.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckPly(std::string_view bytes, std::string_view path) {
  if (!bytes.starts_with("ply\n") && !bytes.starts_with("ply\r\n")) return absl::OkStatus();
  std::vector<PlyElement> elements;
  bool is_text = false;
  bool in_header = true;
  int line_number = 0;
  const auto unread = [&elements] {
    return std::find_if(elements.begin(), elements.end(), [](auto& e) { return e.count > 0; });
  };
  for (const absl::string_view line : absl::StrSplit(ForAbseil(bytes), '\n')) {
    const std::vector<std::string> words = PlyWords(line);
    if (words.empty() && line.end() == bytes.end()) break;
    ++line_number;
    if (words.empty()) continue;
    if (in_header) {
      const bool has_two_more = words.size() > 2;
      if (words[0] == "format" && has_two_more) is_text = words[1] == "ascii";
      if (words[0] == "element" && has_two_more)
        elements.push_back({ParseFinite(words[2]).value_or(0)});
      if (words[0] == "property" && has_two_more && !elements.empty()) {
        elements.back().property_is_list.push_back(words[1] == "list");
      }
      in_header = words[0] != "end_header";
      if (!in_header && !is_text) return CheckCounts(elements, bytes.size(), path);
    } else if (const auto element = unread(); element != elements.end()) {
      --element->count;
      if (HasEveryProperty(words, *element)) continue;
      return BadInput(path, ":", line_number, ": the line has fewer numbers than the header ",
                      "promises. Correct it, or export again.");
    }
  }
  if (!in_header && unread() == elements.end()) return absl::OkStatus();
  return BadInput(path, ":", line_number, ": the file is cut short. Copy or export it again.");
}

}  // namespace afield

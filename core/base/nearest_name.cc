#include "core/base/nearest_name.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "afield/value.h"

namespace afield {
namespace {

// Insertions, deletions, replacements and swaps of neighbours each count one.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replaced, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

std::string_view WithoutUnit(std::string_view name) { return name.substr(0, name.rfind('_')); }

}  // namespace

const std::string* NearestName(std::string_view name, std::span<const std::string> known) {
  constexpr size_t kLongestName = 100;
  if (name.size() > kLongestName) return nullptr;
  const std::string typed = absl::AsciiStrToLower(ForAbseil(name));
  const size_t allowed = std::max<size_t>(1, typed.size() / 3);
  const std::string* nearest = nullptr;
  size_t least = allowed + 1;
  for (const std::string& candidate : known) {
    if (candidate.size() > kLongestName) continue;
    size_t distance = EditDistance(typed, absl::AsciiStrToLower(candidate));
    // A forgotten or wrong unit: "speed" or "speed_kmh" for "speed_mps".
    if (WithoutUnit(candidate) == typed || WithoutUnit(candidate) == WithoutUnit(typed)) {
      distance = std::min(distance, allowed);
    }
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest;
}

std::string SuggestName(std::string_view name, std::span<const std::string> known) {
  if (const std::string* nearest = NearestName(name, known)) {
    return Cat("Did you mean \"", *nearest, "\"?");
  }
  if (known.empty()) return "None is valid here.";
  constexpr size_t kMostListed = 40;
  std::string list = "Use one of: ";
  for (size_t i = 0; i < std::min(known.size(), kMostListed); ++i) {
    list += Cat(i == 0 ? "" : ", ", known[i]);
  }
  return list + (known.size() > kMostListed ? ", ..." : ".");
}

}  // namespace afield

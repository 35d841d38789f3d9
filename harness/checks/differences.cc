#include "harness/checks/differences.h"

#include <algorithm>
#include <map>

#include "afield/text.h"
#include "harness/checks/findings.h"
#include "io/base/json.h"

namespace afield {
namespace {

std::string Listed(const std::vector<std::string>& lines, size_t most = 12) {
  std::string text;
  for (size_t i = 0; i < std::min(lines.size(), most); ++i) text += Cat("\n  ", lines[i]);
  if (lines.size() > most) text += Cat("\n  and ", lines.size() - most, " more");
  return text;
}

std::string Contrast(std::string_view path, std::string_view first, std::string_view second,
                     Sides sides) {
  return Cat(path, ": ", sides.first, " ", first, ", ", sides.second, " ", second);
}

std::string Brief(const Value* value) {
  constexpr size_t kLongest = 60;
  if (value == nullptr) return "absent";
  const std::string json = ToJson(*value);
  return json.size() > kLongest ? Cat(json.size(), " characters of JSON") : json;
}

void Compare(const std::string& path, const Value* first, const Value* second, Sides sides,
             std::vector<std::string>& lines) {
  const bool both = first != nullptr && second != nullptr;
  if (both && *first == *second) return;
  if (both && first->object() != nullptr && second->object() != nullptr) {
    for (const Value::Member& member : *first->object()) {
      Compare(Cat(path, ".", member.key), &member.value, second->Find(member.key), sides, lines);
    }
    for (const Value::Member& member : *second->object()) {
      if (first->Find(member.key) != nullptr) continue;
      Compare(Cat(path, ".", member.key), nullptr, &member.value, sides, lines);
    }
  } else if (both && first->array() != nullptr && second->array() != nullptr &&
             first->array()->size() == second->array()->size()) {
    for (size_t i = 0; i < first->array()->size(); ++i) {
      Compare(Cat(path, "[", i, "]"), &(*first->array())[i], &(*second->array())[i], sides, lines);
    }
  } else {
    lines.push_back(Contrast(path, Brief(first), Brief(second), sides));
  }
}

}  // namespace

std::string StateDifferences(std::span<const StateField> first, std::span<const StateField> second,
                             Sides sides) {
  constexpr size_t kMostOfGame = 500;
  std::map<std::string_view, std::string_view> others;
  for (const StateField& field : second) others.emplace(field.path, field.value);
  std::vector<std::string> game;
  std::vector<std::string> engine;
  std::vector<std::string> zeros;
  for (const StateField& field : first) {
    const auto other = others.extract(field.path);
    const bool of_game = field.path.starts_with("game");
    // What only one side of the engine has lies in a list whose size differs, which says enough.
    if (other.empty() ? !of_game : other.mapped() == field.value) continue;
    const std::string_view value = other.empty() ? "absent" : other.mapped();
    const bool only_sign =
        (value == "0" && field.value == "-0") || (value == "-0" && field.value == "0");
    (only_sign ? zeros
     : of_game ? game
               : engine)
        .push_back(Contrast(field.path, field.value, value, sides));
  }
  for (const auto& [path, value] : others) {
    if (path.starts_with("game")) game.push_back(Contrast(path, "absent", value, sides));
  }
  // The sign of a zero is worth knowing only if it is all that differs.
  return game.empty() && engine.empty() ? Listed(zeros)
                                        : Listed(game, kMostOfGame) + Listed(engine);
}

std::string EventDifferences(Time time, std::span<const Event> first, std::span<const Event> second,
                             Sides sides) {
  std::vector<std::string> lines;
  const auto list_only_in = [&](auto these, auto those, std::string_view side) {
    for (const Event& event : these) {
      if (std::count(these.begin(), these.end(), event) >
          std::count(those.begin(), those.end(), event)) {
        lines.push_back(Cat(side, ": ", DescribeEvent(time, event)));
      }
    }
  };
  list_only_in(first, second, sides.first);
  list_only_in(second, first, sides.second);
  return Listed(lines);
}

std::string ValueDifferences(std::string_view path, const Value& first, const Value& second,
                             Sides sides) {
  std::vector<std::string> lines;
  Compare(std::string(path), &first, &second, sides, lines);
  return Listed(lines);
}

}  // namespace afield

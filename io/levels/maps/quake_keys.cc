#include <algorithm>

#include "absl/strings/str_split.h"
#include "afield/level_making.h"
#include "afield/text.h"
#include "afield/time.h"
#include "core/base/number_text.h"
#include "io/levels/maps/quake_map.h"

namespace afield {

const std::string& QuakeKeys::classname() const { return entity_.classname; }

std::string QuakeKeys::place() const { return Cat("line ", entity_.line); }

std::string QuakeKeys::Text(std::string_view key) {
  read_keys_.emplace(key);
  const auto property = entity_.properties.find(key);
  return property != entity_.properties.end() ? property->second.text : "";
}

std::vector<double> QuakeKeys::Numbers(std::string_view key, size_t count) {
  const std::string text = Text(key);
  const std::vector<std::string> words =
      absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  std::vector<double> numbers;
  for (const std::string& word : words) {
    const std::optional<double> number = ParseFinite(word);
    if (number) numbers.push_back(std::clamp(*number, -1e9, 1e9));
  }
  if (!words.empty() && (words.size() != count || numbers.size() != count)) {
    status_.Update(BadInput(
        path_, ":", entity_.properties.find(key)->second.line, ": \"", key, "\" is \"", text,
        "\". It must be ",
        count == 1 ? "a number, such as \"1.5\"." : "three numbers, such as \"32 -16 24.5\"."));
  }
  numbers.resize(count);
  return numbers;
}

double QuakeKeys::Number(std::string_view key, double fallback) {
  const double number = Numbers(key, 1).front();
  return number != 0 ? number : fallback;
}

Vec3 QuakeKeys::Vector(std::string_view key) {
  const std::vector<double> numbers = Numbers(key, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

bool QuakeKeys::Flag(uint32_t bit) {
  read_flags_ |= bit;
  return (static_cast<uint32_t>(SaturatingCast(Number("spawnflags"))) & bit) != 0;
}

double QuakeKeys::YawDeg() {
  const double yaw_deg = Number("angle", Vector("angles").y);
  return yaw_deg - 360 * std::ceil((yaw_deg - 180) / 360);
}

Vec3 QuakeKeys::Direction() {
  const double angle = Number("angle", Vector("angles").y);
  if (angle == -1) return kUp;
  if (angle == -2) return -kUp;
  // Quake's pitch is positive downward.
  return Quat::FromYawPitchRoll(Radians(angle), -Radians(Vector("angles").x)) * kForward;
}

void QuakeKeys::ListUnread(Remarks& unsupported) {
  for (uint32_t bit = 1; bit != 0; bit <<= 1) {
    if ((read_flags_ & bit) == 0 && Flag(bit)) {
      unsupported.Add(Cat("spawn flag ", bit, " of ", classname()), place());
    }
  }
  for (const auto& [key, property] : entity_.properties) {
    // Keys with an underscore are meant for editors and compilers.
    if (!read_keys_.contains(key) && !key.starts_with('_')) {
      unsupported.Add(Cat("key \"", key, "\" of ", classname()), Cat("line ", property.line));
    }
  }
}

}  // namespace afield

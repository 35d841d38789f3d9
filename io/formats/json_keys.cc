#include "io/formats/json_keys.h"

#include "afield/text.h"
#include "io/base/json.h"
#include "io/formats/measurements.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {

absl::StatusOr<Value> ParseJsonLine(std::string_view line) {
  line = Trimmed(line);
  if (line.ends_with(',')) line.remove_suffix(1);
  absl::StatusOr<Value> value = ParseJson(line, "line");
  if (!value.ok() || value->object() == nullptr) return BadInput("the line is not a JSON object");
  return value;
}

const Value* JsonKeys::Find(std::string_view key) const {
  const Value* value = object_.Find(key);
  return value != nullptr && !value->is_null() ? value : nullptr;
}

void JsonKeys::Fail(std::string_view key, std::string_view cause) {
  if (fault_.empty()) fault_ = Cat("\"", key, "\" ", cause);
}

std::optional<bool> JsonKeys::Flag(std::string_view key) {
  const Value* value = Find(key);
  if (value != nullptr && value->flag() != nullptr) return *value->flag();
  if (value != nullptr) Fail(key, "is not true or false");
  return std::nullopt;
}

std::optional<double> JsonKeys::Number(std::string_view key) {
  const Value* value = Find(key);
  if (value != nullptr && value->number() != nullptr) return *value->number();
  if (value != nullptr && value->text() != nullptr) {
    if (const std::optional<double> quoted = ParseFinite(*value->text())) return quoted;
  }
  if (value != nullptr) Fail(key, "is not a number");
  return std::nullopt;
}

std::optional<std::string> JsonKeys::Text(std::string_view key) {
  const Value* value = Find(key);
  if (value != nullptr && value->text() != nullptr) return *value->text();
  if (value != nullptr) Fail(key, "is not text");
  return std::nullopt;
}

std::optional<std::vector<double>> JsonKeys::Numbers(std::string_view key) {
  const Value* value = Find(key);
  if (value == nullptr) return std::nullopt;
  if (const Value::Array* items = value->array()) {
    std::vector<double> numbers;
    for (const Value& item : *items) {
      if (item.number() != nullptr) numbers.push_back(*item.number());
    }
    if (numbers.size() == items->size()) return numbers;
  }
  Fail(key, "is not a list of numbers");
  return std::nullopt;
}

std::optional<Vec3> JsonKeys::Vector(std::string_view key) {
  const std::optional<std::vector<double>> v = Numbers(key);
  if (v && v->size() == 3) return Vec3{(*v)[0], (*v)[1], (*v)[2]};
  if (v) Fail(key, "is not [x, y, z]");
  return std::nullopt;
}

std::optional<Quat> JsonKeys::Rotation(std::string_view key) {
  const std::optional<std::vector<double>> q = Numbers(key);
  if (!q) return std::nullopt;
  if (q->size() == 4) {
    const Quat rotation{(*q)[0], (*q)[1], (*q)[2], (*q)[3]};
    if (IsRotation(rotation)) return rotation;
  }
  Fail(key, "is not a rotation, [x, y, z, w]");
  return std::nullopt;
}

}  // namespace afield

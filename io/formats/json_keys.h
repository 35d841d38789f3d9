#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/math.h"
#include "afield/value.h"

namespace afield {

// A comma may follow the object. An error gives the cause alone.
absl::StatusOr<Value> ParseJsonLine(std::string_view line);

// Reads the object on one line of JSON. Unlike ValueReader, it lets unknown keys pass. Each getter
// gives nothing for a key that is missing or null, and also notes a fault for one of another type.
class JsonKeys {
 public:
  explicit JsonKeys(const Value& object) : object_(object) {}

  const Value* Find(std::string_view key) const;
  std::optional<bool> Flag(std::string_view key);
  std::optional<double> Number(std::string_view key);
  std::optional<std::string> Text(std::string_view key);
  std::optional<std::vector<double>> Numbers(std::string_view key);
  std::optional<Vec3> Vector(std::string_view key);
  // From [x, y, z, w], as it stands.
  std::optional<Quat> Rotation(std::string_view key);

  template <typename T>
  T Require(std::string_view key, std::optional<T> (JsonKeys::*getter)(std::string_view)) {
    std::optional<T> value = (this->*getter)(key);
    if (!value) Fail(key, "is missing");
    return std::move(value).value_or(T{});
  }

  void Fail(std::string_view key, std::string_view cause);
  // The first, or empty.
  const std::string& fault() const { return fault_; }

 private:
  const Value& object_;
  std::string fault_;
};

}  // namespace afield

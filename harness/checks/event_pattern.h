#pragma once

#include <optional>
#include <string>
#include <vector>

#include "afield/game.h"

namespace afield {

// A value to equal, {"min": A, "max": B}, or {"near": X, "within": D} for a number or a vector.
class ValueTest {
 public:
  ValueTest() = default;
  // Records its mistakes in `in`.
  explicit ValueTest(const ValueReader& in);

  bool Accepts(const EventField::Data& value) const;
  // Whether it could accept some value of that type.
  bool Suits(const EventField::Data& value) const;
  // Null unless it asks for a text.
  const std::string* text() const {
    return target_ ? std::get_if<std::string>(&*target_) : nullptr;
  }

 private:
  std::optional<EventField::Data> target_;
  double within_ = 0;
  Range range_;
};

// An entity's name, or the start of one followed by `*`. Empty matches any, and none.
bool NameMatches(std::string_view pattern, std::string_view name);

struct EventPattern {
  std::string event;
  std::string subject{};
  std::string object{};
  std::vector<std::pair<std::string, ValueTest>> fields{};

  // From an object's "event", "subject", "object" and "fields". An event or a field that the
  // vocabulary lacks is a mistake, recorded in `in`.
  static EventPattern Read(const ValueReader& in, const Vocabulary& vocabulary);

  bool Matches(const Event& candidate) const;
};

}  // namespace afield

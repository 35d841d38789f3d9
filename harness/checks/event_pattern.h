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
  bool AcceptsAWholeNumber() const;
  // Null unless it asks for a text.
  const std::string* text() const {
    return target_ ? std::get_if<std::string>(&*target_) : nullptr;
  }

  bool listed = false;  // The game's vocabulary has that text.

 private:
  std::optional<EventField::Data> target_;
  double within_ = 0;
  Range range_;
};

// Which subject or object an expectation means. The default matches any, and none.
struct ParticipantPattern {
  // An entity's name, or the start of one followed by `*`. NAME* also matches the class NAME.
  std::string name{};
  std::string entity_class{};

  bool asks() const { return !name.empty() || !entity_class.empty(); }
  bool Matches(const Participant& participant) const;
};

struct EventPattern {
  std::string event;
  ParticipantPattern subject{};
  ParticipantPattern object{};
  std::vector<std::pair<std::string, ValueTest>> fields{};

  // From an object's "event", "subject", "class", "object", "object_class" and "fields". An event,
  // a field or a text that the vocabulary rules out is a mistake, recorded in `in`.
  static EventPattern Read(const ValueReader& in, const Vocabulary& vocabulary);

  bool Matches(const Event& candidate) const;
};

}  // namespace afield

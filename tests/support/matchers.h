// Matchers and printers for the core's values.
#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>

#include "absl/status/statusor.h"
#include "afield/event.h"
#include "afield/math.h"

namespace afield {

inline void PrintTo(const Vec3& v, std::ostream* out) {
  *out << "(" << v.x << ", " << v.y << ", " << v.z << ")";
}

inline void PrintTo(const Event& event, std::ostream* out) {
  *out << event.name << "(" << event.subject.name << ", " << event.object.name << ")";
}

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

MATCHER_P(FailsWith, text, "") {
  *result_listener << StatusOf(arg);
  return std::string(StatusOf(arg).message()).find(text) != std::string::npos;
}

MATCHER_P2(IsNear, expected, tolerance, "") { return Distance(arg, expected) <= tolerance; }

MATCHER_P(IsEvent, name, "") { return arg.name == name; }

MATCHER_P3(IsEvent, name, subject, object, "") {
  return arg.name == name && arg.subject.name == subject && arg.object.name == object;
}

}  // namespace afield

// How GoogleTest and rapidcheck show afield's values. Numbers are written in full, so that two
// values that differ never look alike.
#pragma once

#include <array>
#include <charconv>
#include <ostream>
#include <string>

#include "afield/event.h"
#include "afield/math.h"
#include "afield/role.h"
#include "afield/time.h"
#include "afield/tracking.h"

namespace afield {
namespace internal {

inline std::string InFull(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

}  // namespace internal

inline std::ostream& operator<<(std::ostream& out, const Vec3& v) {
  using internal::InFull;
  return out << "{" << InFull(v.x) << ", " << InFull(v.y) << ", " << InFull(v.z) << "}";
}

inline std::ostream& operator<<(std::ostream& out, const Quat& q) {
  using internal::InFull;
  return out << "{" << InFull(q.x) << ", " << InFull(q.y) << ", " << InFull(q.z) << ", "
             << InFull(q.w) << "}";
}

inline std::ostream& operator<<(std::ostream& out, const Pose& pose) {
  out << pose.position_m;
  return pose.orientation == Quat{} ? out : out << " turned by " << pose.orientation;
}

inline std::ostream& operator<<(std::ostream& out, const Duration& duration) {
  return out << internal::InFull(duration.seconds()) << " s";
}

inline std::ostream& operator<<(std::ostream& out, const Time& time) {
  return out << time - Time{};
}

inline std::ostream& operator<<(std::ostream& out, const Role& role) {
  return out << role.ToString();
}

inline std::ostream& operator<<(std::ostream& out, PoseQuality quality) {
  return out << NameOf(quality);
}

inline std::ostream& operator<<(std::ostream& out, const EventField& field) {
  out << field.name << " ";
  if (const auto* flag = std::get_if<bool>(&field.value)) return out << (*flag ? "true" : "false");
  if (const auto* real = std::get_if<double>(&field.value)) return out << internal::InFull(*real);
  std::visit([&out](const auto& value) { out << value; }, field.value);
  return out;
}

// As the commands write it: "tagged player1 -> player2 (unseen_s 0.5)".
inline std::ostream& operator<<(std::ostream& out, const Event& event) {
  out << event.name;
  if (!event.subject.name.empty()) out << " " << event.subject.name;
  if (!event.object.name.empty()) out << " -> " << event.object.name;
  for (const EventField& field : event.fields) {
    out << (&field == &event.fields.front() ? " (" : ", ") << field;
  }
  return event.fields.empty() ? out : out << ")";
}

}  // namespace afield

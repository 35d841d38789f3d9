// GoogleMock matchers for events, poses and statuses. They need only afield::core.
#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/status/statusor.h"
#include "printers.h"

namespace afield {
namespace internal {

// A matcher made of what it asks for, "is near X", and a function of a value and a listener.
template <typename Test>
struct DescribedMatcher {
  using is_gtest_matcher = void;

  template <typename T>
  bool MatchAndExplain(const T& value, ::testing::MatchResultListener* listener) const {
    return test(value, *listener);
  }
  void DescribeTo(std::ostream* out) const { *out << description; }
  void DescribeNegationTo(std::ostream* out) const { *out << "not (" << description << ")"; }

  std::string description;
  Test test;
};

template <typename Test, typename... Words>
DescribedMatcher<Test> Matching(Test test, const Words&... words) {
  ::testing::Message description;
  (description << ... << words);
  return {description.GetString(), std::move(test)};
}

inline absl::Status StatusIn(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusIn(const absl::StatusOr<T>& result) {
  return result.status();
}

}  // namespace internal

// For an absl::Status or StatusOr.
inline auto IsOk() {
  return internal::Matching(
      [](const auto& result, auto& why) {
        why << internal::StatusIn(result);
        return result.ok();
      },
      "is OK");
}

// For an absl::Status or StatusOr that is an error, with this text somewhere in its message.
inline auto FailsWith(std::string_view text) {
  return internal::Matching(
      [part = std::string(text)](const auto& result, auto& why) {
        const absl::Status status = internal::StatusIn(result);
        why << status;
        return !status.ok() && std::string(status.message()).find(part) != std::string::npos;
      },
      "fails with \"", text, "\"");
}

// For a Vec3.
inline auto IsNear(Vec3 expected, double tolerance) {
  return internal::Matching(
      [=](Vec3 actual, auto& why) {
        why << "which is " << Distance(actual, expected) << " away";
        return Distance(actual, expected) <= tolerance;
      },
      "is within ", internal::InFull(tolerance), " of ", expected);
}

// For a Pose. A quaternion and its negative are the same orientation.
inline auto IsNear(const Pose& expected, double tolerance_m, double tolerance_rad) {
  return internal::Matching(
      [=](const Pose& actual, auto& why) {
        const double distance_m = Distance(actual.position_m, expected.position_m);
        const double angle_rad = AngleBetween(actual.orientation, expected.orientation);
        why << "which is " << distance_m << " m and " << angle_rad << " rad away";
        return IsFinite(actual) && distance_m <= tolerance_m && angle_rad <= tolerance_rad;
      },
      "is within ", internal::InFull(tolerance_m), " m and ", internal::InFull(tolerance_rad),
      " rad of ", expected);
}

// For an Event, whoever takes part.
inline auto IsEvent(std::string_view name) {
  return internal::Matching([wanted = std::string(name)](
                                const Event& event, auto& /*why*/) { return event.name == wanted; },
                            "is the event ", name);
}

// An empty name stands for no such participant.
inline auto IsEvent(std::string_view name, std::string_view subject, std::string_view object) {
  Event wanted(name);
  wanted.subject.name = subject;
  wanted.object.name = object;
  return internal::Matching(
      [wanted](const Event& event, auto& /*why*/) {
        return event.name == wanted.name && event.subject.name == wanted.subject.name &&
               event.object.name == wanted.object.name;
      },
      "is the event ", wanted);
}

// For an Event, as in HasField<double>("distance_m", Lt(2)). T is the field's type: bool, int64_t,
// double, std::string or Vec3.
template <typename T>
auto HasField(std::string_view name,
              const std::type_identity_t<::testing::Matcher<T>>& value_matcher) {
  return internal::Matching(
      [field = std::string(name), value_matcher](const Event& event, auto& why) {
        const T* value = event.Get<T>(field);
        if (value == nullptr) why << "which has no " << field << " of that type";
        return value != nullptr && value_matcher.MatchAndExplain(*value, &why);
      },
      "has a field ", name, " that ", ::testing::DescribeMatcher<T>(value_matcher));
}

}  // namespace afield

#include "core/tracking/inertial/rest_detector.h"

#include "afield/state.h"

namespace afield {
namespace {

constexpr double kRestS = 1;
// Several times a cheap gyroscope's noise, and less than the sway of a hand that is held still.
constexpr double kSteadyRadps = Radians(0.5);

}  // namespace

std::optional<RestDetector::Rest> RestDetector::Add(Vec3 mean_radps, double span_s) {
  if (steady_s_ > 0 && Distance(mean_radps, turn_rad_ / steady_s_) > kSteadyRadps) {
    *this = {};
    return std::nullopt;
  }
  steady_s_ += span_s;
  turn_rad_ += mean_radps * span_s;
  squares_ += Dot(mean_radps, mean_radps) * span_s;
  if (steady_s_ < kRestS) return std::nullopt;
  const Vec3 mean = turn_rad_ / steady_s_;
  const Rest rest{.mean_radps = mean, .variance = std::abs(squares_ / steady_s_ - Dot(mean, mean))};
  *this = {};
  return rest;
}

void RestDetector::Visit(StateVisitor& state) {
  state.Field("steady_s", steady_s_);
  state.Field("turn_rad", turn_rad_);
  state.Field("squares", squares_);
}

}  // namespace afield

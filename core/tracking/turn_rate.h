#pragma once

#include <algorithm>

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// How fast a path is expected to go on turning: the rate at which it has just turned, scaled by how
// far its turns have lately tended to last.
class TurnRate {
 public:
  // Takes the velocity at the end of each stride.
  void Learn(Vec3 velocity_mps, double stride_s) {
    constexpr double kDirectionlessM2ps2 = 0.1;  // Near rest, a change of direction means nothing.
    constexpr double kStridesAveraged = 20;
    const double sine = Cross(last_mps_, velocity_mps).z /
                        (Length(last_mps_) * Length(velocity_mps) + kDirectionlessM2ps2);
    const double rate_radps = Asin(sine) / std::max(stride_s, 0.1);
    square_ += (rate_radps * rate_radps - square_) / kStridesAveraged;
    lasting_ += (rate_radps * rate_radps_ - lasting_) / kStridesAveraged;
    rate_radps_ = rate_radps;
    last_mps_ = velocity_mps;
  }

  // Anticlockwise. What matters is the start of the next stride, where more of a turn is left than
  // over the whole of it.
  double expected_radps() const {
    return rate_radps_ * std::clamp(2 * lasting_ / (square_ + 1e-3) - 0.2, 0.0, 1.0);
  }

  void Visit(StateVisitor& state) {
    state.Field("last_mps", last_mps_);
    state.Field("rate_radps", rate_radps_);
    state.Field("square", square_);
    state.Field("lasting", lasting_);
  }

 private:
  Vec3 last_mps_;
  double rate_radps_ = 0;
  double square_ = 0;
  double lasting_ = 0;
};

struct Curve {
  Vec3 chord_m;
  Vec3 end_mps;
};

// Where a horizontal velocity leads. Nobody is expected to turn by more than a right angle.
inline Curve AlongCurve(Vec3 velocity_mps, double turn_radps, double seconds) {
  if (turn_radps == 0) return {velocity_mps * seconds, velocity_mps};
  const double turning_s = std::min(seconds, kPi / 2 / std::abs(turn_radps));
  const double half_rad = turn_radps * turning_s / 2;
  const double sin = Sin(half_rad);
  const double cos = Cos(half_rad);
  const Vec3 middle_mps = velocity_mps * cos + Cross(kUp, velocity_mps) * sin;
  const Vec3 end_mps = middle_mps * cos + Cross(kUp, middle_mps) * sin;
  return {middle_mps * (2 * sin / turn_radps) + end_mps * (seconds - turning_s), end_mps};
}

}  // namespace afield

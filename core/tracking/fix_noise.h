#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// A horizontal position in the real frame, from a GNSS receiver or a surveyed marker.
struct PlaceFix {
  Time time;
  Vec3 position_m;
  double sigma_m = 0;  // Positive.
  std::optional<Vec3> velocity_mps{};
  std::optional<double> speed_mps{};  // Some receivers give it without a course.
  bool sighted = false;               // From a marker.
};

// The variances, per axis, that a fix deserves.
struct FixTrust {
  double position_m2 = 0;
  double velocity_m2ps2 = 0;
};

// Learns from a run of fixes how their source errs, which it does not say.
//
// Most of a receiver's stated error changes only over minutes, and no filter can remove that. Only
// scatter from fix to fix can be smoothed, and a receiver that filters its own output has none.
// Scatter makes a path zigzag, whereas a real turn goes on the same way, which tells them apart.
class FixNoise {
 public:
  void Learn(const PlaceFix& fix);
  // The next fix does not follow on from the last.
  void Interrupt() { run_ = 0; }

  // The part of the stated variance that is scatter.
  double scatter_share() const;
  // How fast the variance of the path's velocity grows.
  double agility_m2ps3() const;
  // Of a stated velocity, as a guide to where the positions are going. Some receivers report half
  // the speed, or none, for a minute at a time.
  double VelocityVariance(double sigma_m) const;

  void Visit(StateVisitor& state);

 private:
  void LearnBends(Vec3 bend_mps, double stride_s, double sigma_m);

  int run_ = 0;  // Fixes in a row, up to as many as matter.
  Time last_time_;
  Vec3 last_position_m_;
  std::optional<Vec3> last_velocity_mps_;
  Vec3 last_stride_mps_;
  Vec3 last_bend_mps_;
  Vec3 last_mismatch_mps_;

  // Running means of unbiased estimates, which can therefore be negative.
  int bends_ = 0;
  double scatter_share_ = 0.1;
  double agility_m2ps3_ = 0;
  double lasting_mismatch_m2ps2_ = 0;
};

}  // namespace afield

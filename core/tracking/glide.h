#pragma once

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// An offset that dies away along a cubic, so that a correction adds no step to a position or to
// its velocity.
class Glide {
 public:
  Glide() = default;
  Glide(Time start, double duration_s, Vec3 offset_m, Vec3 offset_mps)
      : start_(start), duration_s_(duration_s), offset_m_(offset_m), offset_mps_(offset_mps) {}

  Vec3 OffsetAt(Time when) const {
    const double s = Progress(when);
    return (offset_m_ * (1 + 2 * s) + offset_mps_ * (duration_s_ * s)) * ((1 - s) * (1 - s));
  }

  Vec3 VelocityAt(Time when) const {
    const double s = Progress(when);
    return (offset_m_ * (-6 * s / duration_s_) + offset_mps_ * (1 - 3 * s)) * (1 - s);
  }

  void Visit(StateVisitor& state) {
    state.Field("start", start_);
    state.Field("duration_s", duration_s_);
    state.Field("offset_m", offset_m_);
    state.Field("offset_mps", offset_mps_);
  }

 private:
  double Progress(Time when) const {
    const double elapsed_s = (when - start_).seconds();
    return elapsed_s < duration_s_ ? elapsed_s / duration_s_ : 1;
  }

  Time start_;
  double duration_s_ = 1;
  Vec3 offset_m_;
  Vec3 offset_mps_;
};

}  // namespace afield

#include "core/inertial/jump_detector.h"

#include "afield/state.h"

namespace afield {

std::optional<double> JumpDetector::Update(Time measured, const Pose& head) {
  if (!IsFinite(head) || (newest_ && measured - *newest_ < Milliseconds(30))) return std::nullopt;
  const double speed_mps =
      newest_ ? (head.position_m.z - height_m_) / (measured - *newest_).seconds() : 0;
  newest_ = measured;
  height_m_ = head.position_m.z;
  if (speed_mps < 0) airborne_ = false;
  if (airborne_ || speed_mps < 1.3 || speed_mps > 5) return std::nullopt;
  airborne_ = true;
  return speed_mps;
}

void JumpDetector::Visit(StateVisitor& state) {
  state.Field("newest", newest_);
  state.Field("height_m", height_m_);
  state.Field("airborne", airborne_);
}

}  // namespace afield

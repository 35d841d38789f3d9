#include "core/tracking/feeds.h"

#include <algorithm>

namespace afield {
namespace {

// Beyond what an arm can do, so a faster change is a leap of the tracker.
constexpr double kFastestMps = 40;
constexpr double kFastestRadps = 120;
// A gyroscope's rate says little about what a neck or a wrist does after this.
constexpr double kSpinHoldsS = 0.04;
// A position leaps if it is further from where it was going than this, and than a hand that is
// swung as hard as it can be would get.
constexpr double kLeastLeapM = 0.25;
constexpr double kHardestMps2 = 400;
// An IMU's sensors may start one after another. Nobody has yet got used to its first heading.
constexpr Duration kStartingUp = Milliseconds(500);

}  // namespace

Freshness Freshness::Of(Time when, Time before, Time after, Duration tick) {
  const Duration age = std::max(when - before, Duration{});
  if (age <= tick || (after > when && after - when <= tick)) return {PoseQuality::kMeasured, age};
  return {after > when ? PoseQuality::kInterpolated : PoseQuality::kPredicted, age};
}

void TimedPosition::Visit(StateVisitor& state) {
  state.Field("time", time);
  state.Field("position_m", position_m);
  state.Field("velocity_mps", velocity_mps);
  state.Field("continuous_since", continuous_since);
}

void TimedOrientation::Visit(StateVisitor& state) {
  state.Field("time", time);
  state.Field("orientation", orientation);
  state.Field("spin_radps", spin_radps);
}

// A leap is sudden. Speed alone is none, or a vehicle would leap at every sample.
bool PositionFeed::Leaps(const Receipt& from, Vec3 position_m) const {
  const TimedPosition& last = history_.newest();
  const double elapsed_s = (from.measured - last.time).seconds();
  const Vec3 moved_m = position_m - last.position_m;
  const double reach_m = kLeastLeapM + 4 * sigma_m_ +
                         std::min(kHardestMps2 * elapsed_s / 2, kFastestMps / 4) * elapsed_s;
  if (!reports_.IsLive(from.arrival)) return Length(moved_m) > kLeastLeapM;
  if (Length(moved_m) <= reach_m) return false;
  const TimedPosition& earlier = history_.Around(last.time - Duration{1}).before;
  const double before_s = (last.time - earlier.time).seconds();
  return before_s == 0 || Distance(moved_m, (last.position_m - earlier.position_m) *
                                                (elapsed_s / before_s)) > reach_m;
}

void PositionFeed::Add(const Receipt& from, const PositionReading& reading, Vec3 spin_radps) {
  stream_ = from.stream;
  in_world_frame_ = from.in_world_frame;
  has_left_origin_ = has_left_origin_ || !reading.at_origin;
  const Vec3 position_m = reading.position_m;
  const bool is_news = history_.IsNews(from.measured);
  const bool leaps = empty() || (is_news && Leaps(from, position_m));
  if (is_news) {
    reports_.Hear(from.arrival, ReportRate::kTracker, from.timeout);
    sigma_m_ = reading.sigma_m;
  }
  const double stride_s = (from.measured - stride_start_.time).seconds();
  if (leaps) predictor_.Interrupt();
  if (leaps || stride_s == 0) {
    stride_start_ = {from.measured, position_m, {}};
  } else if (stride_s >= MotionPredictor::kShortestStepS) {
    predictor_.Step(position_m - stride_start_.position_m, stride_s, kFastestMps, spin_radps);
    stride_start_ = {from.measured, position_m, {}};
  }
  history_.Add({from.measured, position_m, predictor_.steady_rate(),
                leaps ? from.measured : history_.Around(from.measured).before.continuous_since});
}

PositionEstimate PositionFeed::At(Time when, Duration tick, bool predict) const {
  const auto [before, after, between] = history_.Around(when);
  // The body was never anywhere between the two ends of a leap.
  const double fraction = after.continuous_since > before.time ? 0 : between;
  PositionEstimate estimate{Lerp(before.position_m, after.position_m, fraction),
                            Lerp(before.velocity_mps, after.velocity_mps, fraction), sigma_m_,
                            Freshness::Of(when, before.time, after.time, tick),
                            before.continuous_since};
  if (predict && when > after.time) {
    estimate.position_m += predictor_.ChangeAfter((when - after.time).seconds());
  }
  return estimate;
}

void PositionFeed::Visit(StateVisitor& state) {
  state.Field("stream", stream_);
  state.Field("in_world_frame", in_world_frame_);
  state.Field("has_left_origin", has_left_origin_);
  state.Field("sigma_m", sigma_m_);
  state.Field("reports", reports_);
  state.Field("history", history_);
  state.Field("stride_start", stride_start_);
  state.Field("predictor", predictor_);
}

Quat OrientationFeed::Eased(Time measured, const OrientationReading& reading,
                            std::optional<Quat> shown) {
  if (empty()) began_ = measured;
  if (!empty() && history_.IsNews(measured)) {
    unshown_rad_ = EasedToZero(unshown_rad_, (measured - history_.newest().time).seconds());
  }
  const bool settled = measured - began_ >= kStartingUp || heading_.seeded() || unshown_rad_ != 0;
  if (!empty() && reading.knows_north && !knows_north_) {
    if (settled && !shown) shown = heading_.rotation() * history_.newest().orientation;
    heading_.FindNorth();
  }
  if (shown) {
    const double apart_rad =
        TwistAboutUp(*shown * Inverse(heading_.rotation() * reading.orientation));
    const bool arbitrary = !reading.knows_north && !heading_.informed();
    if (arbitrary) heading_.Seed(apart_rad);
    unshown_rad_ = arbitrary ? 0 : apart_rad;
  } else if (settled) {
    unshown_rad_ = WrapAngle(unshown_rad_ - reading.correction_rad);
  }
  if (unshown_rad_ == 0) return reading.orientation;
  return Quat::FromAxisAngle(kUp, unshown_rad_) * reading.orientation;
}

void OrientationFeed::Add(const Receipt& from, const OrientationReading& reading,
                          std::optional<Quat> shown) {
  stream_ = from.stream;
  source_ = reading.source;
  in_world_frame_ = from.in_world_frame;
  if (history_.IsNews(from.measured))
    reports_.Hear(from.arrival, ReportRate::kTracker, from.timeout);
  TimedOrientation entry{from.measured, Eased(from.measured, reading, shown)};
  const double stride_s = (from.measured - stride_start_.time).seconds();
  if (empty() || stride_s == 0 || reading.spin_radps) {
    stride_start_ = entry;
  } else if (stride_s >= MotionPredictor::kShortestStepS) {
    predictor_.Step(RotationVector(entry.orientation * Inverse(stride_start_.orientation)),
                    stride_s, kFastestRadps);
    stride_start_ = entry;
  }
  entry.spin_radps = reading.spin_radps.value_or(predictor_.steady_rate());
  history_.Add(entry);
  if (history_.newest().time == from.measured) {
    knows_north_ = reading.knows_north;
    spin_radps_ = reading.spin_radps;
  }
}

OrientationEstimate OrientationFeed::At(Time when, Duration tick, bool predict) const {
  const auto [before, after, fraction] = history_.Around(when);
  OrientationEstimate estimate{Slerp(before.orientation, after.orientation, fraction),
                               Lerp(before.spin_radps, after.spin_radps, fraction),
                               Freshness::Of(when, before.time, after.time, tick)};
  if (predict && when > after.time) {
    const double ahead_s = (when - after.time).seconds();
    const Vec3 turn_rad = spin_radps_ ? *spin_radps_ * std::min(ahead_s, kSpinHoldsS)
                                      : predictor_.ChangeAfter(ahead_s);
    estimate.orientation = Quat::FromRotationVector(turn_rad) * estimate.orientation;
  }
  return estimate;
}

void OrientationFeed::Visit(StateVisitor& state) {
  state.Field("stream", stream_);
  state.Field("source", source_);
  state.Field("in_world_frame", in_world_frame_);
  state.Field("knows_north", knows_north_);
  state.Field("reports", reports_);
  state.Field("history", history_);
  state.Field("spin_radps", spin_radps_);
  state.Field("stride_start", stride_start_);
  state.Field("predictor", predictor_);
  state.Field("heading", heading_);
  state.Field("began", began_);
  state.Field("unshown_rad", unshown_rad_);
}

}  // namespace afield

#include "core/tracking/feeds.h"

#include <algorithm>

namespace afield {
namespace {

// Beyond what an arm can do, so a faster change is a leap of the tracker.
constexpr double kFastestMps = 40;
constexpr double kFastestRadps = 120;
// A gyroscope's rate says little about what a neck or a wrist does after this.
constexpr double kSpinHoldsS = 0.04;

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
}

void TimedOrientation::Visit(StateVisitor& state) {
  state.Field("time", time);
  state.Field("orientation", orientation);
}

void PositionFeed::Add(const Receipt& from, Vec3 position_m, double sigma_m, Vec3 spin_radps) {
  stream_ = from.stream;
  in_world_frame_ = from.in_world_frame;
  if (history_.IsNews(from.measured)) {
    reports_.Hear(from.arrival, ReportRate::kTracker, from.timeout);
    sigma_m_ = sigma_m;
  }
  const double stride_s = (from.measured - stride_start_.time).seconds();
  if (empty() || stride_s == 0) {
    stride_start_ = {from.measured, position_m, {}};
  } else if (stride_s >= MotionPredictor::kShortestStepS) {
    predictor_.Step(position_m - stride_start_.position_m, stride_s, kFastestMps, spin_radps);
    stride_start_ = {from.measured, position_m, {}};
  }
  history_.Add({from.measured, position_m, predictor_.steady_rate()});
}

PositionEstimate PositionFeed::At(Time when, Duration tick, bool predict) const {
  const auto [before, after, fraction] = history_.Around(when);
  PositionEstimate estimate{Lerp(before.position_m, after.position_m, fraction),
                            Lerp(before.velocity_mps, after.velocity_mps, fraction), sigma_m_,
                            Freshness::Of(when, before.time, after.time, tick)};
  if (predict && when > after.time) {
    estimate.position_m += predictor_.ChangeAfter((when - after.time).seconds());
  }
  return estimate;
}

void PositionFeed::Visit(StateVisitor& state) {
  state.Field("stream", stream_);
  state.Field("in_world_frame", in_world_frame_);
  state.Field("sigma_m", sigma_m_);
  state.Field("reports", reports_);
  state.Field("history", history_);
  state.Field("stride_start", stride_start_);
  state.Field("predictor", predictor_);
}

void OrientationFeed::Add(const Receipt& from, const OrientationReading& reading) {
  stream_ = from.stream;
  source_ = reading.source;
  in_world_frame_ = from.in_world_frame;
  if (history_.IsNews(from.measured))
    reports_.Hear(from.arrival, ReportRate::kTracker, from.timeout);
  const TimedOrientation entry{from.measured, reading.orientation};
  const double stride_s = (from.measured - stride_start_.time).seconds();
  if (empty() || stride_s == 0 || reading.spin_radps) {
    stride_start_ = entry;
  } else if (stride_s >= MotionPredictor::kShortestStepS) {
    predictor_.Step(RotationVector(entry.orientation * Inverse(stride_start_.orientation)),
                    stride_s, kFastestRadps);
    stride_start_ = entry;
  }
  history_.Add(entry);
  if (history_.newest().time == from.measured) {
    knows_north_ = reading.knows_north;
    spin_radps_ = reading.spin_radps;
  }
}

OrientationEstimate OrientationFeed::At(Time when, Duration tick, bool predict) const {
  const auto [before, after, fraction] = history_.Around(when);
  OrientationEstimate estimate{Slerp(before.orientation, after.orientation, fraction),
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
}

}  // namespace afield

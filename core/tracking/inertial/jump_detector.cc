#include "core/tracking/inertial/jump_detector.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

// The shortest flight that must count. Such a jump leaves the ground at 1.2 m/s.
constexpr Duration kFlight = Milliseconds(255);
constexpr double kSlowestLaunchMps = 1.1;
// Rising from a crouch is as fast as a jump, but the legs then stop the head at about half of g.
constexpr double kWeakestFallMps2 = 7.5;
constexpr double kStrongestFallMps2 = 20;
constexpr double kLargestMisfitM = 0.02;
// A runner flies too, but rises only 6 to 13 cm from the bottom of a stride.
constexpr Duration kPushAndFlight = Milliseconds(600);
constexpr double kSmallestRiseM = 0.17;
// A head that bobs during a duck can fall freely but stays low, and one that springs upright does
// not come down again. So a jump must go high and start down, unless it is launched faster than
// either could be.
constexpr double kBelowStanceM = 0.02;
constexpr double kSureLaunchMps = 2.2;
constexpr double kStanceRiseS = 1;
constexpr double kStanceFallS = 5;
constexpr double kStillMps = 0.3;

// Poses that come faster add cost and little else.
constexpr Duration kShortestStep = Milliseconds(15);
constexpr Duration kLongestGap = Milliseconds(130);
constexpr Duration kClockReset = Seconds(1);
constexpr Duration kSpeedSpan = Milliseconds(40);
// A change beyond these is the tracker's. If it lasts, the tracker has moved its origin.
constexpr double kFastestHeadMps = 6;
constexpr double kTrackerNoiseM = 0.03;
constexpr double kHighestM = 1e5;

// Of three neighbours, which a lone wild height cannot move far.
double MedianHeightM(std::span<const HeightAt> heights, size_t middle) {
  const double before = heights[middle + 1].height_m;
  const double after = heights[middle - 1].height_m;
  return std::clamp(heights[middle].height_m, std::min(before, after), std::max(before, after));
}

double LowestM(std::span<const HeightAt> heights) {
  double lowest_m = kHighestM;
  for (size_t i = 1; i + 1 < heights.size(); ++i) {
    lowest_m = std::min(lowest_m, MedianHeightM(heights, i));
  }
  return lowest_m;
}

double FastestRiseMps(std::span<const HeightAt> heights) {
  double fastest_mps = 0;
  for (size_t late = 1, early = 2; early + 1 < heights.size();) {
    const Duration span = heights[late].time - heights[early].time;
    if (span < kSpeedSpan) {
      ++early;
      continue;
    }
    const double rise_m = MedianHeightM(heights, late) - MedianHeightM(heights, early);
    fastest_mps = std::max(fastest_mps, rise_m / span.seconds());
    ++late;
  }
  return fastest_mps;
}

// Whether the heights fill a flight's time, with no long gap.
bool CoverFlight(std::span<const HeightAt> heights) {
  const auto gap = std::adjacent_find(heights.begin(), heights.end(),
                                      [](const HeightAt& late, const HeightAt& early) {
                                        return late.time - early.time > kLongestGap;
                                      });
  return gap == heights.end() &&
         (heights.front().time - heights.back().time).seconds() > 0.75 * kFlight.seconds();
}

}  // namespace

std::optional<double> JumpDetector::Update(Time measured, const Pose& head) {
  if (!Keep({measured, head.position_m.z})) return std::nullopt;
  const std::span<const HeightAt> flight = Latest(kFlight);
  // Most heads are doing nothing of the kind, and are spared the fit.
  const double middle_m = flight[flight.size() / 2].height_m;
  if (!airborne_ && middle_m - flight.back().height_m < kTrackerNoiseM) return std::nullopt;

  const std::optional<Arc> arc = CoverFlight(flight) ? FitArc(flight) : std::nullopt;
  if (!arc) return std::nullopt;
  if (airborne_) {
    airborne_ = arc->first_speed_mps > kStillMps;
    return std::nullopt;
  }
  airborne_ = IsJump(*arc);
  if (!airborne_) return std::nullopt;
  return FastestRiseMps(Latest(kPushAndFlight));
}

bool JumpDetector::Keep(const HeightAt& now) {
  if (!std::isfinite(now.height_m) || std::abs(now.height_m) > kHighestM) return false;
  const Duration step = now.time - history_[0].time;
  // A tracker that has nothing new repeats itself, which makes a staircase of smooth motion.
  const bool repeated = std::exchange(last_height_m_, now.height_m) == now.height_m;
  const bool too_soon = step < (repeated ? kLongestGap : kShortestStep);
  if (kept_ > 0 && too_soon && history_[0].time - now.time < kClockReset) return false;
  const bool follows = kept_ > 0 && step > Duration{} &&
                       std::abs(now.height_m - history_[0].height_m) <
                           kFastestHeadMps * std::min(step, kLongestGap).seconds() + kTrackerNoiseM;
  if (follows) {
    const double memory_s = now.height_m > stance_m_ ? kStanceRiseS : kStanceFallS;
    stance_m_ += (now.height_m - stance_m_) * step.seconds() / (memory_s + step.seconds());
  } else if (kept_ > 0 && step > Duration{} && step <= kLongestGap) {
    return false;
  } else {
    kept_ = 0;
    airborne_ = false;
    stance_m_ = now.height_m;
  }
  std::copy_backward(history_.begin(), history_.end() - 1, history_.end());
  history_[0] = now;
  kept_ = std::min(kept_ + 1, history_.size());
  return true;
}

std::span<const HeightAt> JumpDetector::Latest(Duration span) const {
  size_t count = 1;
  while (count < kept_ && history_[0].time - history_[count].time <= span) ++count;
  return {history_.data(), count};
}

bool JumpDetector::IsJump(const Arc& arc) const {
  const bool flies = arc.misfit_m < kLargestMisfitM && -arc.acceleration_mps2 > kWeakestFallMps2 &&
                     -arc.acceleration_mps2 < kStrongestFallMps2;
  const bool launched = arc.first_speed_mps > kSlowestLaunchMps &&
                        arc.top_m - LowestM(Latest(kPushAndFlight)) > kSmallestRiseM;
  const bool over_the_top =
      arc.top_m > stance_m_ - kBelowStanceM && arc.last_speed_mps < -kStillMps;
  return flies && launched && (over_the_top || arc.first_speed_mps > kSureLaunchMps);
}

void JumpDetector::Visit(StateVisitor& state) {
  if (state.written_only()) {
    state.Field("newest", history_[0]);
  } else {
    state.Field("history", history_);
  }
  state.Field("kept", kept_);
  state.Field("last_height_m", last_height_m_);
  state.Field("stance_m", stance_m_);
  state.Field("airborne", airborne_);
  if (state.restoring()) kept_ = std::min(kept_, history_.size());
}

}  // namespace afield

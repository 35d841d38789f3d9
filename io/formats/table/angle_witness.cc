#include "io/formats/table/angle_witness.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace afield {
namespace {

constexpr double kWholeTurnRad = 2 * kPi + 0.01;
constexpr double kShortestPaceS = 0.25;
constexpr double kShortestLeg = 0.5;
// Nothing that is worn or carried turns so fast in radians: for a moment, or on average.
constexpr double kFastestRadps = 25;
constexpr double kFastestMeanRadps = 3;

double LargestPart(Vec3 v) { return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)}); }

}  // namespace

void AngleWitness::Add(Vec3 angles, double time_s, const std::optional<Vec3>& place) {
  const Moment now{angles, time_s, place.value_or(Vec3{})};
  if (!first_) {
    first_ = paced_ = now;
    last_ = angles;
  }
  widest_ = {std::max(widest_.x, std::abs(angles.x)), std::max(widest_.y, std::abs(angles.y)),
             std::max(widest_.z, std::abs(angles.z))};
  longest_step_ = std::max(longest_step_, LargestPart(angles - std::exchange(last_, angles)));
  AddPace(now);
  if (place) AddLeg(now);
}

void AngleWitness::AddPace(const Moment& now) {
  const double span_s = std::abs(now.time_s - paced_.time_s);
  if (span_s < kShortestPaceS) return;
  const double change = LargestPart(now.angles - std::exchange(paced_, now).angles);
  fastest_per_s_ = std::max(fastest_per_s_, change / span_s);
  travelled_ += change;
  elapsed_s_ += span_s;
}

void AngleWitness::AddLeg(const Moment& now) {
  if (!corner_) corner_ = now;
  const Moment from = *corner_;
  if (std::abs(now.time_s - from.time_s) < kShortestPaceS ||
      Distance(now.place, from.place) < kShortestLeg) {
    return;
  }
  const Vec3 course = Normalized(now.place - from.place);
  const Vec3 angles = (now.angles + from.angles) / 2;
  if (course_) {
    // Which axis is the vertical is not known here, so it is the one whose angle goes farthest.
    const Vec3 change = angles - leg_angles_;
    const double most = widest();
    const double turn = widest_.x == most ? change.x : widest_.y == most ? change.y : change.z;
    const Vec3 bend = Cross(*course_, course);
    ++corners_;
    bends_squared_ += Dot(bend, bend);
    turns_squared_ += turn * turn;
    agreement_ += bend * turn;
  }
  corner_ = now;
  course_ = course;
  leg_angles_ = angles;
}

double AngleWitness::widest() const { return LargestPart(widest_); }

AngleWitness::Verdict AngleWitness::Judge() const {
  if (!first_ || widest() == 0) return Verdict::kNeverTurns;
  if (widest() <= kWholeTurnRad) return Verdict::kNarrow;
  const double agreement = Length(agreement_);
  if (corners_ >= 8 && agreement > 0.7 * std::sqrt(bends_squared_ * turns_squared_)) {
    const double rad_per_unit = agreement / turns_squared_;
    if (rad_per_unit > 0.5 && rad_per_unit < 2) return Verdict::kTurnsWithPath;
    if (rad_per_unit < Radians(2)) return Verdict::kDegrees;
  }
  const double second_widest =
      std::max(std::min(widest_.x, widest_.y), std::min(std::max(widest_.x, widest_.y), widest_.z));
  // Unwrapping begins within one turn, and leaves no leap.
  const bool may_be_unwrapped = second_widest <= kWholeTurnRad &&
                                LargestPart(first_->angles) <= kWholeTurnRad &&
                                longest_step_ <= kWholeTurnRad && fastest_per_s_ <= kFastestRadps &&
                                travelled_ <= kFastestMeanRadps * elapsed_s_;
  return may_be_unwrapped ? Verdict::kMayBeUnwrapped : Verdict::kDegrees;
}

}  // namespace afield

#include "core/tracking/freeze_watch.h"

#include <algorithm>

namespace afield {
namespace {

// Less than this is a sensor that is read more often than it measures.
constexpr int kRepeatsInARest = 3;
constexpr Duration kShortestRest = Milliseconds(100);
// A source that has rested is taken to be one that can, for this long.
constexpr Duration kRestRemembered = Seconds(60);
constexpr double kReadingsAveraged = 128;
// White noise zigzags at most readings, a headset's filtered pose at a quarter of them, and smooth
// motion at almost none.
constexpr double kNoisyShare = 0.15;
constexpr double kSmoothShare = 0.03;
// Rounding seldom kinks a path by more than this many times the resolution.
constexpr double kRoundingKink = 2;

Vec3 Across(Vec3 v, Vec3 along) {
  return v - along * (Dot(v, along) / (Dot(along, along) + 1e-30));
}

}  // namespace

void FreezeWatch::Add(Time arrival, Vec3 reading) {
  if (!last_) {
    last_ = reading;
    changed_ = arrival;
  } else if (reading == *last_) {
    Repeat(arrival);
  } else {
    Change(arrival, reading);
  }
}

void FreezeWatch::Repeat(Time arrival) {
  repeats_ = std::min(repeats_ + 1, kRepeatsInARest);
  if (repeats_ < kRepeatsInARest || arrival - changed_ < kShortestRest) return;
  frozen_ = noisy_ && arrival >= may_rest_until_;
  if (!frozen_) may_rest_until_ = arrival + kRestRemembered;
}

void FreezeWatch::Change(Time arrival, Vec3 reading) {
  const Vec3 step = reading - last_.value_or(reading);
  const Vec3 bend = step - step_;
  for (const double part : {std::abs(bend.x), std::abs(bend.y), std::abs(bend.z)}) {
    if (part > 1e-8) resolution_ = std::min(resolution_, part);
  }
  // A coarse sensor at rest flickers between neighbouring values.
  if (repeats_ > 0 && Dot(step, step) < 3.1 * resolution_ * resolution_) {
    may_rest_until_ = arrival + kRestRemembered;
  }
  // Uneven timing makes any motion zigzag along its direction, so only the part across it counts.
  // On a smooth curve, that goes with the lengths of the two steps.
  const Vec3 along = step + step_;
  const double length = Length(step);
  const double growth = std::min(length / (earlier_length_ + 1e-30), 4.0);
  const Vec3 swerve = Across(bend, along);
  const Vec3 kink = Across(swerve - swerve_ * growth, along);
  // The second bound allows for numbers that were printed to six digits.
  const double least = (1 + growth) * std::max(kRoundingKink * resolution_,
                                               std::clamp(1e-5 * Length(reading), 1e-5, 1e-3));
  const bool zigzags = Dot(kink, kink_) < 0 && Dot(kink, kink) > least * least;
  zigzag_ += ((zigzags ? 1 : 0) - zigzag_) / kReadingsAveraged;
  noisy_ = zigzag_ > (noisy_ ? kSmoothShare : kNoisyShare);
  earlier_length_ = Length(step_);
  kink_ = kink;
  last_ = reading;
  changed_ = arrival;
  repeats_ = 0;
  step_ = step;
  swerve_ = swerve;
  frozen_ = false;
}

void FreezeWatch::Visit(StateVisitor& state) {
  state.Field("last", last_);
  state.Field("changed", changed_);
  state.Field("repeats", repeats_);
  state.Field("step", step_);
  state.Field("swerve", swerve_);
  state.Field("earlier_length", earlier_length_);
  state.Field("kink", kink_);
  state.Field("noisy", noisy_);
  state.Field("resolution", resolution_);
  state.Field("zigzag", zigzag_);
  state.Field("may_rest_until", may_rest_until_);
  state.Field("frozen", frozen_);
}

}  // namespace afield

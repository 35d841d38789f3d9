#include "core/tracking/inertial/magnetometer.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

// As shares of the field's strength, so that any unit will do. Noises are per root second.
// The noise is mostly not the sensor's: the field differs from one step of the way to the next.
constexpr double kFieldNoise = 0.05;
constexpr double kFieldWalk = 0.005;
constexpr double kHardIronShare = 0.01;
constexpr double kFittedHardIronShare = 0.08;
constexpr double kHardIronWalk = 0.0002;
// A field that is out by this much in strength or dip is likely to be out in heading too.
constexpr double kSuspectShare = 0.02;
constexpr double kDisturbedShare = 0.08;
constexpr double kLargestMisfitShare = 0.06;

constexpr double kFirstHeadingRad = Radians(30);
constexpr double kLagS = 0.02;
constexpr double kLongestLagS = 0.2;

// The edge of a disturbance passes for a sound field, so belief returns only after a while.
constexpr double kQuarantineS = 1;
constexpr double kCalmS = 5;
// A field of the right strength and dip that points the wrong way for this long is right after all.
constexpr double kWrongHeadingS = 20;
// A survey is believed once it is this long and the sensor has turned this much. To replace the
// Earth's field it must also outlast it, up to a limit. Without turning it takes that limit.
constexpr double kShortestSurveyS = 3;
constexpr double kSurveySpreadRad = Radians(20);
constexpr double kNewFieldS = 60;
// Lying in one spot says little for a field, however long it goes on.
constexpr double kMostBelievedAtRestS = 20;

double Squared(double x) { return x * x; }

}  // namespace

void Magnetometer::SetPriors(InertialErrors& errors) {
  errors.Reset(InertialErrors::kMagnetometerLag, 1, kLagS);
}

void Magnetometer::Restart(InertialErrors& errors) {
  earth_ut_.reset();
  span_s_ = 0;
  span_ = {};
  errors.Reset(InertialErrors::kHeading, 1, kFirstHeadingRad);
}

void Magnetometer::Add(Vec3 reading_ut, double step_s, const Quat& world_from_sensor,
                       Vec3 rate_radps) {
  const Matrix3 axes =
      Matrix3::Of(world_from_sensor * Quat::FromRotationVector(rate_radps * -lag_s_)) * step_s;
  span_s_ += step_s;
  span_.raw_ut += axes * reading_ut;
  span_.axes += axes;
  span_.sweep_utps += axes * Cross(rate_radps, WithoutHardIron(reading_ut));
}

void Magnetometer::EndSpan(bool resting, InertialErrors& errors) {
  const double span_s = span_s_;
  if (span_s == 0) return;
  const FieldReading reading{span_.raw_ut / span_s, span_.axes * (1 / span_s),
                             span_.sweep_utps / span_s};
  const Vec3 field_ut = reading.Without(hard_iron_ut_);
  if (!earth_ut_) {
    AdoptField(field_ut, reading, errors);
    errors.Reset(InertialErrors::kHardIron, 3, kHardIronShare * strength_ut());
  }
  const Comparison comparison = Compare(field_ut, reading.axes, reading.sweep_utps);
  agreed_s_ = Agrees(comparison, errors) ? agreed_s_ + span_s : 0;
  if (agreed_s_ > kQuarantineS) {
    if (!resting || believed_s_ < kMostBelievedAtRestS) believed_s_ += span_s;
    errors.AddVariance(InertialErrors::kFieldNorth, 2,
                       Squared(kFieldWalk * strength_ut()) * span_s);
    errors.AddVariance(InertialErrors::kHardIron, 3,
                       Squared(kHardIronWalk * strength_ut()) * span_s);
    Observe(comparison, errors);
  }
  if (!resting) ReviewHeading(comparison, errors);
  // At rest the heading does not drift, and a magnet that lies nearby looks just like the Earth.
  if (agreed_s_ > kCalmS) {
    survey_ = {};
  } else if (!resting) {
    survey_.Add(reading, span_s);
    if (agreed_s_ == 0) ReviewSurvey(reading, errors);
  }
  span_s_ = 0;
  span_ = {};
}

Magnetometer::Comparison Magnetometer::Compare(Vec3 field_ut, const Matrix3& axes,
                                               Vec3 sweep_utps) const {
  const Vec3 earth_ut = earth_ut_.value_or(Vec3{});
  // Measured round the circle and across it, so that it holds for any error of heading.
  Comparison comparison{.residual_ut = {Atan2(field_ut.x, field_ut.y) * earth_ut.y,
                                        Length(Horizontal(field_ut)) - earth_ut.y,
                                        field_ut.z - earth_ut.z}};
  const Vec3 north = Normalized(Horizontal(field_ut));
  const std::array directions{Cross(north, kUp), north, kUp};
  for (size_t i = 0; i < 3; ++i) {
    InertialErrors::Row& combination = comparison.combination[i];
    const Vec3 per_turn_ut = Cross(directions[i], north * earth_ut.y + kUp * earth_ut.z);
    combination[InertialErrors::kTiltEast] = per_turn_ut.x;
    combination[InertialErrors::kTiltNorth] = per_turn_ut.y;
    combination[InertialErrors::kHeading] = per_turn_ut.z;
    combination.SetThree(InertialErrors::kHardIron, Transposed(axes) * directions[i]);
    combination[InertialErrors::kMagnetometerLag] = Dot(sweep_utps, directions[i]);
  }
  comparison.combination[1][InertialErrors::kFieldNorth] = 1;
  comparison.combination[2][InertialErrors::kFieldUp] = 1;
  return comparison;
}

bool Magnetometer::Agrees(const Comparison& comparison, const InertialErrors& errors) const {
  double excess = 0;
  for (size_t i = 0; i < 3; ++i) {
    const double allowed =
        Squared(kDisturbedShare * strength_ut()) + 9 * errors.Variance(comparison.combination[i]);
    excess += Squared(comparison.residual_ut[i]) / allowed;
  }
  return excess < 1;
}

void Magnetometer::Observe(const Comparison& comparison, InertialErrors& errors) const {
  const double suspicion =
      (Squared(comparison.residual_ut[1]) + Squared(comparison.residual_ut[2])) /
      Squared(kSuspectShare * strength_ut());
  const double variance = Squared(kFieldNoise * strength_ut()) * (1 + suspicion) / span_s_;
  using Row = InertialErrors::Row;
  constexpr std::array<Row, 4> kSpared{
      Row::Only(InertialErrors::kTiltEast), Row::Only(InertialErrors::kTiltNorth),
      Row::Only(InertialErrors::kVelocityEast), Row::Only(InertialErrors::kVelocityNorth)};
  for (size_t i = 0; i < 3; ++i) {
    errors.Observe(comparison.combination[i], comparison.residual_ut[i], variance, kSpared);
  }
}

void Magnetometer::ReviewHeading(Comparison comparison, InertialErrors& errors) {
  const double off_ut = std::exchange(comparison.residual_ut[0], 0);
  const bool only_turned = agreed_s_ == 0 && Agrees(comparison, errors);
  turned_s_ = std::max(turned_s_ + (only_turned ? span_s_ : -span_s_), 0.0);
  if (turned_s_ < kWrongHeadingS) return;
  turned_s_ = 0;
  const double north_ut = std::max(earth_ut_.value_or(Vec3{}).y, kFieldNoise * strength_ut());
  errors.AddVariance(InertialErrors::kHeading, 1, Squared(off_ut / north_ut));
}

void Magnetometer::ReviewSurvey(const FieldReading& reading, InertialErrors& errors) {
  const FieldSurvey::Fit fit = survey_.Solve(hard_iron_ut_);
  const double fitted_ut = Length(fit.field_ut);
  const double blur_ut =
      fit.sweep_utps * std::sqrt(errors.Variance(InertialErrors::kMagnetometerLag));
  if (fit.misfit_ut > kLargestMisfitShare * fitted_ut + blur_ut) survey_ = {};
  if (survey_.seconds() < kShortestSurveyS) return;
  const bool turned = fit.spread_rad > kSurveySpreadRad;
  if (!turned || !Agrees(Compare(fit.field_ut, {}, {}), errors)) {
    // Iron that was there from the start was taken for part of the Earth's field.
    const bool always_there =
        Distance(first_.Without(fit.hard_iron_ut), fit.field_ut) < kDisturbedShare * fitted_ut;
    const double outlasted_s = always_there ? 0 : std::min(believed_s_, kNewFieldS);
    if (survey_.seconds() < (turned ? outlasted_s : kNewFieldS)) return;
    AdoptField(fit.field_ut, reading, errors);
  }
  if (turned) {
    hard_iron_ut_ = fit.hard_iron_ut;
    errors.Reset(InertialErrors::kHardIron, 3, kFittedHardIronShare * strength_ut());
  }
  survey_ = {};
}

void Magnetometer::AdoptField(Vec3 field_ut, const FieldReading& reading, InertialErrors& errors) {
  earth_ut_ = Vec3{0, Length(Horizontal(field_ut)), field_ut.z};
  first_ = reading;
  believed_s_ = 0;
  agreed_s_ = kQuarantineS;
  survey_ = {};
  errors.Reset(InertialErrors::kFieldNorth, 2, kDisturbedShare * strength_ut());
  errors.AddVariance(InertialErrors::kHeading, 1, Squared(Atan2(field_ut.x, field_ut.y)));
}

// Never zero, since it sets the noise.
double Magnetometer::strength_ut() const { return Length(earth_ut_.value_or(Vec3{})) + 1e-9; }

void Magnetometer::Correct(const InertialErrors::Row& correction) {
  if (!earth_ut_) return;
  earth_ut_->y = std::abs(earth_ut_->y + correction[InertialErrors::kFieldNorth]);
  earth_ut_->z += correction[InertialErrors::kFieldUp];
  hard_iron_ut_ += correction.Three(InertialErrors::kHardIron);
  lag_s_ = std::clamp(lag_s_ + correction[InertialErrors::kMagnetometerLag], -kLongestLagS,
                      kLongestLagS);
}

void Magnetometer::Visit(StateVisitor& state) {
  state.Field("earth_ut", earth_ut_);
  state.Field("hard_iron_ut", hard_iron_ut_);
  state.Field("lag_s", lag_s_);
  state.Field("span_s", span_s_);
  state.Field("span", span_);
  state.Field("first", first_);
  state.Field("believed_s", believed_s_);
  state.Field("agreed_s", agreed_s_);
  state.Field("turned_s", turned_s_);
  state.Field("survey", survey_);
}

}  // namespace afield

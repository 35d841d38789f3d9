#include "core/tracking/inertial/field_survey.h"

#include <algorithm>

namespace afield {
namespace {

// A turn smaller than this says less about the offset than was already known.
constexpr double kRevealingTurnRad = Radians(2);

}  // namespace

void FieldReading::Visit(StateVisitor& state) {
  state.Field("raw_ut", raw_ut);
  state.Field("axes", axes);
  state.Field("sweep_utps", sweep_utps);
}

void FieldSurvey::Add(const FieldReading& reading, double span_s) {
  const auto& [reading_ut, axes, sweep_utps] = reading;
  seconds_ += span_s;
  reading_ += reading_ut * span_s;
  reading_squared_ += Dot(reading_ut, reading_ut) * span_s;
  axes_ += axes * span_s;
  axes_squared_ += Transposed(axes) * axes * span_s;
  reading_on_axes_ += Transposed(axes) * reading_ut * span_s;
  sweep_squared_ += Dot(sweep_utps, sweep_utps) * span_s;
}

FieldSurvey::Fit FieldSurvey::Solve(Vec3 expected_hard_iron_ut) const {
  // Taking out the means takes out the field, and leaves the offset alone to be found.
  const Vec3 reading_ut = reading_ / seconds_;
  const Matrix3 axes = axes_ * (1 / seconds_);
  const Matrix3 spread = axes_squared_ * (1 / seconds_) - Transposed(axes) * axes;
  const Vec3 link_ut = reading_on_axes_ / seconds_ - Transposed(axes) * reading_ut;
  constexpr double kPrior = kRevealingTurnRad * kRevealingTurnRad;
  const Vec3 offset_ut =
      afield::Solve(spread + Matrix3::Diagonal(kPrior), link_ut + expected_hard_iron_ut * kPrior);
  const double misfit_squared = reading_squared_ / seconds_ - Dot(reading_ut, reading_ut) -
                                Dot(offset_ut, link_ut * 2 - spread * offset_ut);
  return {.field_ut = reading_ut - axes * offset_ut,
          .hard_iron_ut = offset_ut,
          .misfit_ut = std::sqrt(std::max(misfit_squared, 0.0)),
          .sweep_utps = std::sqrt(sweep_squared_ / seconds_),
          .spread_rad = std::sqrt(std::max(spread.x.x + spread.y.y + spread.z.z, 0.0) / 2)};
}

void FieldSurvey::Visit(StateVisitor& state) {
  state.Field("seconds", seconds_);
  state.Field("reading", reading_);
  state.Field("reading_squared", reading_squared_);
  state.Field("axes", axes_);
  state.Field("axes_squared", axes_squared_);
  state.Field("reading_on_axes", reading_on_axes_);
  state.Field("sweep_squared", sweep_squared_);
}

}  // namespace afield

#pragma once

#include <array>
#include <optional>

#include "afield/math.h"
#include "core/tracking/inertial/field_survey.h"
#include "core/tracking/inertial/inertial_errors.h"
#include "core/tracking/inertial/matrix3.h"

namespace afield {

// The orientation filter's sense of north, which never corrects the tilt. It believes a reading
// only while that agrees with the Earth's field as it knows it, and otherwise looks for the reason:
// iron that now travels with the sensor, or a new place with a field of its own.
class Magnetometer {
 public:
  static void SetPriors(InertialErrors& errors);
  // For a heading that has just been found afresh. Keeps the sensor's calibration.
  void Restart(InertialErrors& errors);

  Vec3 WithoutHardIron(Vec3 reading_ut) const { return reading_ut - hard_iron_ut_; }
  void Add(Vec3 reading_ut, double step_s, const Quat& world_from_sensor, Vec3 rate_radps);
  // Measures the heading if the field can be believed, and begins another span.
  void EndSpan(bool resting, InertialErrors& errors);
  void Correct(const InertialErrors::Row& correction);
  bool knows_field() const { return earth_ut_.has_value(); }

  void Visit(StateVisitor& state);

 private:
  // How a field differs from the Earth's, towards east, north and up, and which errors would do
  // that.
  struct Comparison {
    std::array<double, 3> residual_ut{};
    std::array<InertialErrors::Row, 3> combination{};
  };

  Comparison Compare(Vec3 field_ut, const Matrix3& axes, Vec3 sweep_utps) const;
  bool Agrees(const Comparison& comparison, const InertialErrors& errors) const;
  void Observe(const Comparison& comparison, InertialErrors& errors) const;
  void ReviewHeading(Comparison comparison, InertialErrors& errors);
  void ReviewSurvey(const FieldReading& reading, InertialErrors& errors);
  void AdoptField(Vec3 field_ut, const FieldReading& reading, InertialErrors& errors);
  double strength_ut() const;

  std::optional<Vec3> earth_ut_;  // With nothing to the east.
  Vec3 hard_iron_ut_;
  double lag_s_ = 0;  // Behind the gyroscope.
  double span_s_ = 0;
  FieldReading span_;      // Integrated over the span, not yet divided by it.
  FieldReading first_;     // The reading at which the Earth's field was adopted.
  double believed_s_ = 0;  // In all, of this field.
  double agreed_s_ = 0;    // Without a break.
  double turned_s_ = 0;    // Of disagreeing in heading alone.
  FieldSurvey survey_;
};

}  // namespace afield

#include "sim/sensors/sensor_error.h"

namespace afield {

SensorError::SensorError(const ErrorModel& model, const Random& random)
    : model_(model), random_(random) {
  bias_ = Draw(model_.horizontal.bias, model_.vertical.bias);
  wander_ = Draw(model_.horizontal.wander, model_.vertical.wander);
}

Vec3 SensorError::At(Time time) {
  // The exact step of a first-order Gauss-Markov process, which keeps its variance at any rate.
  const double step_s = std::abs((time - previous_.value_or(time)).seconds());
  previous_ = time;
  const double kept_across = Exp(-step_s / model_.horizontal.wander_time_s);
  const double kept_up = Exp(-step_s / model_.vertical.wander_time_s);
  wander_ = Vec3{wander_.x * kept_across, wander_.y * kept_across, wander_.z * kept_up} +
            Draw(model_.horizontal.wander * std::sqrt(1 - kept_across * kept_across),
                 model_.vertical.wander * std::sqrt(1 - kept_up * kept_up));
  return bias_ + wander_ + Draw(model_.horizontal.noise, model_.vertical.noise);
}

Quat SensorError::Turn(Time time, const Quat& truth) {
  return Quat::FromRotationVector(At(time)) * truth;
}

Vec3 SensorError::Draw(double horizontal_sigma, double vertical_sigma) {
  const double x = random_.Normal(0, horizontal_sigma);
  const double y = random_.Normal(0, horizontal_sigma);
  const double z = random_.Normal(0, vertical_sigma);
  return {x, y, z};
}

}  // namespace afield

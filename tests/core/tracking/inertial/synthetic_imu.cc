#include "tests/core/tracking/inertial/synthetic_imu.h"

#include <algorithm>

#include "afield/random.h"

namespace afield {
namespace {

constexpr Vec3 kEarthFieldUt{0, 20, -44};

Vec3 NoiseOf(double sigma, Random& random) {
  // The elements of a braced list are evaluated in order.
  return {random.Normal(0, sigma), random.Normal(0, sigma), random.Normal(0, sigma)};
}

}  // namespace

Pose LyingStill(double /*t_s*/) { return {.orientation = Quat::FromYawPitchRoll(2, 0.4, -2.5)}; }

Pose WavedAbout(double t_s) {
  const double t = std::max(t_s - 5, 0.0);
  const double ease = 1 - Exp(-t * t);
  return {Vec3{0.3 * Sin(2.9 * t), 0.3 * Sin(3.7 * t), 0.2 * Sin(4.3 * t)} * ease,
          Quat::FromYawPitchRoll(2 * ease * Sin(0.9 * t) + 0.3 * ease * t, ease * Sin(1.7 * t),
                                 ease * Sin(2.3 * t)) *
              LyingStill(0).orientation};
}

std::vector<ImuRow> SyntheticImu::Read(const ImuMotion& motion) const {
  Random random(1, "synthetic imu");
  const double step_s = 1 / rate_hz;
  const double root_hz = std::sqrt(rate_hz);
  std::vector<ImuRow> rows;
  Pose before = motion(-step_s);
  for (int i = 0; i * step_s < duration_s; ++i) {
    // Each reading is the mean over the period that ends at its stamp.
    const double t_s = i * step_s;
    const Pose middle = motion(t_s - step_s / 2);
    const Pose now = motion(t_s);
    const Vec3 turn_rad = RotationVector(Inverse(before.orientation) * middle.orientation) +
                          RotationVector(Inverse(middle.orientation) * now.orientation);
    const Vec3 force_mps2 =
        (before.position_m + now.position_m - middle.position_m * 2) * (4 * rate_hz * rate_hz) +
        kUp * 9.81;
    const Quat lagging = motion(t_s - step_s / 2 - mag_lag_s).orientation;
    rows.push_back({.time = Time{} + Seconds(t_s),
                    .sample = {.gyro_radps = turn_rad * (rate_hz * gyro_scale) + gyro_bias_radps +
                                             NoiseOf(1e-4 * root_hz, random),
                               .accel_mps2 = Inverse(middle.orientation) * force_mps2 +
                                             NoiseOf(3e-3 * root_hz, random),
                               .mag_ut = Inverse(lagging) * (kEarthFieldUt + stray_field_ut(t_s)) +
                                         hard_iron_ut(t_s) + NoiseOf(0.05 * root_hz, random)},
                    .truth = t_s >= scored_from_s ? std::optional(now.orientation) : std::nullopt});
    before = now;
  }
  return rows;
}

}  // namespace afield

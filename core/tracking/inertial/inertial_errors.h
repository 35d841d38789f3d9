#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "afield/math.h"

namespace afield {

class StateVisitor;

// The Kalman filter of what the orientation filter's estimates lack: truth less estimate.
class InertialErrors {
 public:
  enum Index : size_t {
    kTiltEast,  // A small rotation about that axis of the world, in radians.
    kTiltNorth,
    kVelocityEast,
    kVelocityNorth,
    kHeading,
    kGyroBias,                  // Three.
    kGyroGain = kGyroBias + 3,  // Nine, column by column.
    kHardIron = kGyroGain + 9,  // Three.
    kFieldNorth = kHardIron + 3,
    kFieldUp,
    kMagnetometerLag,
    kCount,
  };
  // Those before this one change with motion. The others are properties of a sensor or a place.
  static constexpr size_t kMoving = kGyroBias;

  // A number for each error.
  struct Row {
    std::array<double, kCount> values{};

    static constexpr Row Only(size_t index) {
      Row row;
      row.values[index] = 1;
      return row;
    }

    double& operator[](size_t index) { return values[index]; }
    double operator[](size_t index) const { return values[index]; }
    Vec3 Three(size_t first) const { return {values[first], values[first + 1], values[first + 2]}; }
    void SetThree(size_t first, Vec3 v) {
      values[first] = v.x;
      values[first + 1] = v.y;
      values[first + 2] = v.z;
    }
  };

  // Forgets all that is known of `count` errors, but for their size.
  void Reset(size_t first, size_t count, double sigma);
  void AddVariance(size_t first, size_t count, double variance);
  // Each moving error grows by its row's combination of all the errors.
  void Propagate(const std::array<Row, kMoving>& growth);

  double Variance(size_t index) const { return covariance_[index][index]; }
  double Variance(const Row& combination) const;

  // Takes a measurement, `residual`, of a combination of the errors. The `spared` combinations,
  // which are orthogonal, are allowed for but left as they are, as in a Schmidt filter. One that is
  // shorter than 1 is spared in part.
  void Observe(const Row& combination, double residual, double variance,
               std::span<const Row> spared = {});
  // What the measurements since the last call have shown, which the caller adds to its estimates.
  Row TakeCorrection();

  void Visit(StateVisitor& state);

 private:
  Row CovarianceWith(const Row& combination) const;

  std::array<Row, kCount> covariance_{};
  Row correction_{};  // Zero between updates of the orientation filter.
};

}  // namespace afield

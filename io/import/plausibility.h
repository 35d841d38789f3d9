// Whether what a file was taken to be could be a person moving about.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "afield/sample.h"
#include "io/base/warn.h"
#include "io/import/file_settings.h"

namespace afield {

class Spread {
 public:
  void Add(double value) {
    const double step = value - mean_;
    mean_ += step / static_cast<double>(++count_);
    squares_ += step * (value - mean_);
  }
  bool empty() const { return count_ == 0; }
  double mean() const { return mean_; }
  double deviation() const {
    return empty() ? 0 : std::sqrt(squares_ / static_cast<double>(count_));
  }

 private:
  int64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

// In the file's own axes and units.
struct MotionSummary {
  void Add(const Payload& payload);

  Spread x, y, z;
  // The cosine between an axis of the body and one of the world.
  Spread y_along_y, z_along_z, y_along_z;
  Spread gyro_radps, accel_mps2, mag_ut;  // Their lengths.
};

// Refuses poses that plainly are not z-up, and warns of those that may not be. For where nothing
// says what the axes are. If the poses are a head's, `hands` are those that go with it.
absl::Status CheckZUp(const MotionSummary& motion, std::span<const MotionSummary> hands,
                      const FileSettings& settings, const std::string& path, const Warn& warn);

// Of heights and IMU readings that suggest a wrong unit, and of a head that is upside down.
void WarnIfImplausible(const MotionSummary& motion, const FileSettings& settings, const Role& role,
                       const std::string& path, const Warn& warn);

// For a value of --units. One if it is empty.
double MetresPer(std::string_view units);

// Whether the body's y axis points down, as a camera's does.
bool LooksLikeCamera(const MotionSummary& motion);

}  // namespace afield

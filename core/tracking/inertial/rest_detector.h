#pragma once

#include <optional>

#include "afield/math.h"

namespace afield {

class StateVisitor;

// Finds each second in which a gyroscope's reading holds steady. It works on means over a short
// span, so a sensor that buzzes without turning counts as steady too.
class RestDetector {
 public:
  struct Rest {
    Vec3 mean_radps{};
    double variance = 0;  // Of the spans' means about it.
  };

  std::optional<Rest> Add(Vec3 mean_radps, double span_s);

  void Visit(StateVisitor& state);

 private:
  double steady_s_ = 0;
  Vec3 turn_rad_;
  double squares_ = 0;
};

}  // namespace afield

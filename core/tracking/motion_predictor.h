#pragma once

#include <array>
#include <cstddef>

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// Forecasts how a position or an orientation will change, from how it has been changing.
//
// No fixed rule suits both a smooth head and a flicked wrist, or both a clean tracker and a noisy
// one. So this learns, by least squares over the last few seconds, how each of the next rates has
// followed from the last few. Motion that has proved unpredictable is not extrapolated at all.
class MotionPredictor {
 public:
  // Faster streams are to be taken in strides of at least this.
  static constexpr double kShortestStepS = 0.0075;

  // A step that is too long or faster than `fastest_per_s` breaks the motion, and is not learnt.
  void Step(Vec3 change, double step_s, double fastest_per_s);

  // Levels off at the furthest that can be foreseen.
  Vec3 ChangeAfter(double ahead_s) const;
  // Averaged over the last few steps.
  Vec3 rate() const;

  void Visit(StateVisitor& state);

 private:
  static constexpr size_t kInputs = 4;
  static constexpr size_t kOutputs = 8;
  using Row = std::array<double, kInputs>;

  // How each of the next `kOutputs` rates has related to the inputs before it.
  void Learn();
  void Forecast();

  std::array<Vec3, kInputs + kOutputs> rates_{};  // Newest first.
  size_t known_ = 0;                              // How many of those are of this motion.
  double step_s_ = 0;
  std::array<Row, kInputs> input_products_{};
  std::array<Row, kOutputs> output_products_{};
  std::array<Vec3, kOutputs> forecast_{};
};

}  // namespace afield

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
// followed from the motion before. Motion that has proved unpredictable is not extrapolated at all.
class MotionPredictor {
 public:
  // Faster streams are to be taken in strides of at least this.
  static constexpr double kShortestStepS = 0.0075;

  // `spin_radps` is how the body is turning, if that is known. A step that is too long, or faster
  // than `fastest_per_s`, breaks the motion and is not learnt.
  void Step(Vec3 change, double step_s, double fastest_per_s, Vec3 spin_radps = {});
  // The next step does not follow on from the last.
  void Interrupt();

  // Levels off at the furthest that can be foreseen.
  Vec3 ChangeAfter(double ahead_s) const;
  Vec3 newest_rate() const { return steps_[0].rate; }
  // Averaged over enough steps to quieten a fast stream's noise.
  Vec3 steady_rate() const;

  void Visit(StateVisitor& state);

 private:
  static constexpr size_t kRatesIn = 3;
  static constexpr size_t kInputs = kRatesIn + 2;
  static constexpr size_t kOutputs = 8;
  using Row = std::array<double, kInputs>;
  using Inputs = std::array<Vec3, kInputs>;

  struct Stride {
    Vec3 rate;
    // A hand on a swinging arm curves the way that it is turning.
    Vec3 swerve;
    // Of the fastest possible. The faster a limb goes, the sooner it must stop.
    double haste = 0;

    void Visit(StateVisitor& state);
  };

  // What was known `age` steps ago.
  Inputs InputsAt(size_t age) const;
  void Learn();
  Inputs Solve(Inputs inputs) const;
  void Forecast();

  std::array<Stride, kRatesIn + kOutputs> steps_{};  // Newest first.
  int run_ = 0;                                      // Steps of this motion, up to a few.
  double step_s_ = 0;
  std::array<Row, kInputs> input_products_{};  // Symmetric: only the lower triangle is kept.
  std::array<Row, kOutputs> output_products_{};
  std::array<Vec3, kOutputs> forecast_{};
};

}  // namespace afield

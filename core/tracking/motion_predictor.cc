#include "core/tracking/motion_predictor.h"

#include <algorithm>

namespace afield {
namespace {

constexpr double kLongestStepS = 0.26;
constexpr double kMemoryS = 10;
constexpr double kFurthestS = 0.1;

}  // namespace

void MotionPredictor::Step(Vec3 change, double step_s, double fastest_per_s, Vec3 spin_radps) {
  const Vec3 rate = change / step_s;
  const double haste = Length(rate) / fastest_per_s;
  if (step_s > kLongestStepS || haste > 1) return Interrupt();
  step_s_ = step_s_ == 0 ? step_s : step_s_ + 0.1 * (std::min(step_s, 2 * step_s_) - step_s_);
  const Stride step{rate, Cross(spin_radps, rate) * step_s_, haste};
  if (run_ == 0) steps_.fill(step);
  std::copy_backward(steps_.begin(), steps_.end() - 1, steps_.end());
  steps_[0] = step;
  run_ = std::min(run_ + 1, 3);
  if (run_ == 3) Learn();
  Forecast();
}

void MotionPredictor::Interrupt() {
  run_ = 0;
  steps_ = {};
  forecast_ = {};
}

MotionPredictor::Inputs MotionPredictor::InputsAt(size_t age) const {
  const Stride& step = steps_[age];
  // The factor makes the last input about as large as the others in brisk motion.
  return {step.rate, steps_[age + 1].rate, steps_[age + 2].rate, step.swerve,
          step.rate * (10 * step.haste)};
}

void MotionPredictor::Learn() {
  // Dividing by the speed makes the fit minimise the mean error, not its square, which one glitch
  // would rule.
  double energy = 1e-6;
  for (const Stride& step : steps_) energy += Dot(step.rate, step.rate);
  const double weight = 1 / std::sqrt(energy);
  const double kept = 1 - step_s_ / kMemoryS;
  const Inputs inputs = InputsAt(kOutputs);
  for (size_t i = 0; i < kInputs; ++i) {
    const Vec3 input = inputs[i] * weight;
    for (size_t j = 0; j <= i; ++j) {
      input_products_[i][j] = kept * input_products_[i][j] + Dot(input, inputs[j]);
    }
    for (size_t k = 0; k < kOutputs; ++k) {
      output_products_[k][i] =
          kept * output_products_[k][i] + Dot(input, steps_[kOutputs - 1 - k].rate);
    }
  }
}

// Gives inverse(input_products) * inputs, by Gaussian elimination.
MotionPredictor::Inputs MotionPredictor::Solve(Inputs inputs) const {
  std::array<Row, kInputs> matrix = input_products_;
  // The ridge keeps steady motion, whose inputs are all alike, solvable. Its second term withholds
  // the forecast of a motion much faster than any yet learnt from.
  const double ridge = 1e-4 * matrix[0][0] + 0.05 * Length(inputs[0]) + 1e-9;
  Row inverse_pivots;
  for (size_t i = 0; i < kInputs; ++i) {
    inverse_pivots[i] = 1 / (std::max(matrix[i][i], 0.0) + ridge);
    for (size_t row = i + 1; row < kInputs; ++row) {
      const double factor = matrix[row][i] * inverse_pivots[i];
      for (size_t j = i + 1; j <= row; ++j) matrix[row][j] -= factor * matrix[j][i];
      inputs[row] -= inputs[i] * factor;
    }
  }
  for (size_t i = kInputs; i-- > 0;) {
    for (size_t row = i + 1; row < kInputs; ++row) inputs[i] -= inputs[row] * matrix[row][i];
    inputs[i] = inputs[i] * inverse_pivots[i];
  }
  return inputs;
}

void MotionPredictor::Forecast() {
  const Inputs solved = Solve(InputsAt(0));
  // Whatever was learnt, nothing is forecast to go much faster than it has been going.
  double limit = 0;
  for (size_t i = 0; i < kRatesIn; ++i) limit += 2 * Dot(steps_[i].rate, steps_[i].rate);
  for (size_t k = 0; k < kOutputs; ++k) {
    Vec3 rate;
    for (size_t i = 0; i < kInputs; ++i) rate += solved[i] * output_products_[k][i];
    const double square = Dot(rate, rate);
    forecast_[k] = square > limit ? rate * std::sqrt(limit / square) : rate;
  }
}

Vec3 MotionPredictor::ChangeAfter(double ahead_s) const {
  double left_s = std::min(ahead_s, std::max(kFurthestS, 1.5 * step_s_));
  Vec3 change;
  for (size_t k = 0; k < kOutputs && left_s > 0; ++k) {
    change += forecast_[k] * std::min(left_s, step_s_);
    left_s -= step_s_;
  }
  return change;
}

Vec3 MotionPredictor::steady_rate() const {
  // Any longer, and the peak of a swing is missed.
  if (step_s_ > 0.0095) return newest_rate();
  return (steps_[0].rate + steps_[1].rate) / 2;
}

void MotionPredictor::Stride::Visit(StateVisitor& state) {
  state.Field("rate", rate);
  state.Field("swerve", swerve);
  state.Field("haste", haste);
}

void MotionPredictor::Visit(StateVisitor& state) {
  state.Field("steps", steps_);
  state.Field("run", run_, 0, 3);
  state.Field("step_s", step_s_);
  state.Field("input_products", input_products_);
  state.Field("output_products", output_products_);
  state.Field("forecast", forecast_);
}

}  // namespace afield

#include "core/tracking/motion_predictor.h"

#include <algorithm>

namespace afield {
namespace {

constexpr double kLongestStepS = 0.26;
constexpr double kMemoryS = 10;
constexpr double kFurthestS = 0.1;

}  // namespace

void MotionPredictor::Step(Vec3 change, double step_s, double fastest_per_s) {
  const Vec3 rate = change / step_s;
  if (step_s > kLongestStepS || Dot(rate, rate) > fastest_per_s * fastest_per_s) {
    known_ = 0;
    rates_ = {};
    forecast_ = {};
    return;
  }
  step_s_ = step_s_ == 0 ? step_s : step_s_ + 0.1 * (std::min(step_s, 2 * step_s_) - step_s_);
  if (known_ == 0) rates_.fill(rate);
  std::copy_backward(rates_.begin(), rates_.end() - 1, rates_.end());
  rates_[0] = rate;
  known_ = std::min(known_ + 1, rates_.size());
  if (known_ > 2) Learn();
  Forecast();
}

void MotionPredictor::Learn() {
  // Dividing by the speed makes the fit minimise the mean error, not its square, which one glitch
  // would rule.
  double energy = 1e-6;
  for (const Vec3& rate : rates_) energy += Dot(rate, rate);
  const double weight = 1 / std::sqrt(energy);
  const double kept = 1 - step_s_ / kMemoryS;
  for (size_t i = 0; i < kInputs; ++i) {
    const Vec3 input = rates_[kOutputs + i] * weight;
    for (size_t j = 0; j <= i; ++j) {
      input_products_[i][j] = kept * input_products_[i][j] + Dot(input, rates_[kOutputs + j]);
    }
    for (size_t k = 0; k < kOutputs; ++k) {
      output_products_[k][i] = kept * output_products_[k][i] + Dot(input, rates_[kOutputs - 1 - k]);
    }
  }
}

// The forecast is output_products * inverse(input_products) * inputs. The last two are taken first,
// by Gaussian elimination on the symmetric matrix's lower triangle.
void MotionPredictor::Forecast() {
  std::array<Row, kInputs> matrix = input_products_;
  std::array<Vec3, kInputs> solved;
  // The ridge keeps steady motion, whose inputs are all alike, solvable. Its second term withholds
  // the forecast of a motion much faster than any yet learnt from.
  const double ridge = 1e-4 * matrix[0][0] + 0.05 * Length(rates_[0]) + 1e-9;
  for (size_t i = 0; i < kInputs; ++i) {
    matrix[i][i] += ridge;
    solved[i] = rates_[i];
  }
  Row inverse_pivots;
  for (size_t i = 0; i < kInputs; ++i) {
    inverse_pivots[i] = 1 / std::max(matrix[i][i], ridge);
    for (size_t row = i + 1; row < kInputs; ++row) {
      const double factor = matrix[row][i] * inverse_pivots[i];
      for (size_t j = i + 1; j <= row; ++j) matrix[row][j] -= factor * matrix[j][i];
      solved[row] -= solved[i] * factor;
    }
  }
  for (size_t i = kInputs; i-- > 0;) {
    for (size_t row = i + 1; row < kInputs; ++row) solved[i] -= solved[row] * matrix[row][i];
    solved[i] = solved[i] * inverse_pivots[i];
  }
  double energy = 0;
  for (size_t i = 0; i < kInputs; ++i) energy += Dot(rates_[i], rates_[i]);
  for (size_t k = 0; k < kOutputs; ++k) {
    Vec3 rate;
    for (size_t i = 0; i < kInputs; ++i) rate += solved[i] * output_products_[k][i];
    // Whatever was learnt, nothing is forecast to go much faster than it has been going.
    const double square = Dot(rate, rate);
    forecast_[k] = square > 2 * energy ? rate * std::sqrt(2 * energy / square) : rate;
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

Vec3 MotionPredictor::rate() const {
  if (step_s_ > 0.025) return rates_[0];
  return (rates_[0] + rates_[1] + rates_[2]) / 3;
}

void MotionPredictor::Visit(StateVisitor& state) {
  state.Field("rates", rates_);
  state.Field("known", known_);
  state.Field("step_s", step_s_);
  state.Field("input_products", input_products_);
  state.Field("output_products", output_products_);
  state.Field("forecast", forecast_);
}

}  // namespace afield

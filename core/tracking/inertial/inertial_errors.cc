#include "core/tracking/inertial/inertial_errors.h"

#include <utility>

#include "afield/state.h"

namespace afield {
namespace {

double Inner(const InertialErrors::Row& a, const InertialErrors::Row& b) {
  double sum = 0;
  for (size_t i = 0; i < InertialErrors::kCount; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace

void InertialErrors::Reset(size_t first, size_t count, double sigma) {
  for (size_t i = first; i < first + count; ++i) {
    for (Row& row : covariance_) row[i] = 0;
    covariance_[i] = {};
    covariance_[i][i] = sigma * sigma;
  }
}

void InertialErrors::AddVariance(size_t first, size_t count, double variance) {
  for (size_t i = first; i < first + count; ++i) covariance_[i][i] += variance;
}

void InertialErrors::Propagate(const std::array<Row, kMoving>& growth) {
  // (I + G) P (I + G)' = P + G P + (G P)' + G P G', written so that it stays exactly symmetric.
  std::array<Row, kMoving> gained;
  for (size_t i = 0; i < kMoving; ++i) gained[i] = CovarianceWith(growth[i]);
  for (size_t i = 0; i < kMoving; ++i) {
    for (size_t j = i; j < kCount; ++j) {
      const double both_moving = j < kMoving ? gained[j][i] + Inner(gained[i], growth[j]) : 0;
      covariance_[i][j] += gained[i][j] + both_moving;
      covariance_[j][i] = covariance_[i][j];
    }
  }
}

double InertialErrors::Variance(const Row& combination) const {
  return Inner(combination, CovarianceWith(combination));
}

void InertialErrors::Observe(const Row& combination, double residual, double variance,
                             std::span<const Row> spared) {
  Row link = CovarianceWith(combination);
  const double sigma = std::sqrt(std::abs(Inner(combination, link)) + variance);
  const double surprise = (residual - Inner(combination, correction_)) / sigma;
  const double per_sigma = 1 / sigma;
  for (double& value : link.values) value *= per_sigma;
  Row withheld;
  for (const Row& direction : spared) {
    const double along = Inner(direction, link);
    for (size_t i = 0; i < kCount; ++i) withheld[i] += direction[i] * along;
  }
  for (size_t i = 0; i < kCount; ++i) {
    correction_[i] += (link[i] - withheld[i]) * surprise;
    for (size_t j = 0; j < kCount; ++j) covariance_[i][j] -= link[i] * link[j];
  }
  for (size_t i = 0; i < kCount; ++i) {
    if (withheld[i] == 0) continue;
    for (size_t j = 0; j < kCount; ++j) covariance_[i][j] += withheld[i] * withheld[j];
  }
}

InertialErrors::Row InertialErrors::TakeCorrection() { return std::exchange(correction_, {}); }

void InertialErrors::Visit(StateVisitor& state) {
  // Too large to hash at every tick. A difference here shows in the estimates at once.
  if (state.written_only()) return;
  for (Row& row : covariance_) state.Field("covariance", row.values);
}

InertialErrors::Row InertialErrors::CovarianceWith(const Row& combination) const {
  Row sum;
  for (size_t i = 0; i < kCount; ++i) {
    const double weight = combination[i];
    if (weight == 0) continue;
    for (size_t j = 0; j < kCount; ++j) sum[j] += weight * covariance_[i][j];
  }
  return sum;
}

}  // namespace afield

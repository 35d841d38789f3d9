#include "harness/search/rounding.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "afield/math.h"

namespace afield {
namespace {

constexpr double kCoarsestStepDeg = 2e-3;
constexpr double kFinestStepDeg = 5e-11;

// The mean of this is 1 if all the values lie on the grid, and near 0 if they take no notice of it.
// It still shows a grid that was rounded again to a finer one, as by a program that converted a
// log.
bool LieOn(const std::vector<double>& values_deg, double step_deg) {
  double sum = 0;
  for (const double value_deg : values_deg) {
    sum += Cos(2 * kPi * std::remainder(value_deg / step_deg, 1.0));
  }
  const auto count = static_cast<double>(values_deg.size());
  return sum / count > std::min(0.999, 3 / std::sqrt(count));
}

}  // namespace

double RoundingStepDeg(std::vector<double> values_deg) {
  std::sort(values_deg.begin(), values_deg.end());
  values_deg.erase(std::unique(values_deg.begin(), values_deg.end()), values_deg.end());
  if (values_deg.size() < 2) return 0;
  std::vector<double> gaps_deg;
  for (size_t i = 1; i < values_deg.size(); ++i)
    gaps_deg.push_back(values_deg[i] - values_deg[i - 1]);
  std::sort(gaps_deg.begin(), gaps_deg.end());
  // Values that fill less than a cell seem to lie on any grid near them.
  const double most_deg = std::min(kCoarsestStepDeg, 2 * gaps_deg[gaps_deg.size() / 2]);

  // Decimals of degrees, minutes and seconds; the bits of a float; and Garmin's semicircles.
  double found_deg = 0;
  for (const auto& [unit_deg, base] :
       {std::pair{1.0, 10.0}, {1.0 / 60, 10.0}, {1.0 / 3600, 10.0}, {1.0, 2.0}, {180.0, 2.0}}) {
    double parts = 1;
    while (true) {
      const double step_deg = unit_deg / std::exchange(parts, parts * base);
      if (step_deg < std::max(kFinestStepDeg, found_deg)) break;
      if (step_deg <= most_deg && LieOn(values_deg, step_deg)) found_deg = step_deg;
    }
  }
  return found_deg;
}

}  // namespace afield

#include "harness/report/log_histogram.h"

#include <algorithm>
#include <cmath>

namespace afield {

void LogHistogram::Add(double value) {
  constexpr double kSmallest = 1e-6;
  constexpr double kBucketsPerOctave = 24;
  constexpr double kOctaves = 48;
  if (!std::isfinite(value)) return;
  const double octave = std::min(std::log2(1 + std::abs(value) / kSmallest), kOctaves);
  const int rank = static_cast<int>(octave * kBucketsPerOctave);
  Bucket& bucket = buckets_[value < 0 ? -rank : rank];
  bucket.mean += (value - bucket.mean) / static_cast<double>(++bucket.count);
  ++count_;
}

std::optional<double> LogHistogram::Quantile(double share) const {
  int64_t passed = 0;
  for (const auto& [rank, bucket] : buckets_) {
    passed += bucket.count;
    if (static_cast<double>(passed) >= share * static_cast<double>(count_)) return bucket.mean;
  }
  return std::nullopt;
}

}  // namespace afield

// Medians and percentiles for the report, in memory that does not grow with the run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace afield {

// Quantiles of any number of values, to within 3%, in a few kilobytes.
class LogHistogram {
 public:
  // What is not finite is ignored.
  void Add(double value);
  // Missing if nothing was added. Exact where the values near it are all the same.
  std::optional<double> Quantile(double share) const;

 private:
  struct Bucket {
    int64_t count = 0;
    double mean = 0;
  };

  std::map<int, Bucket> buckets_;
  int64_t count_ = 0;
};

}  // namespace afield

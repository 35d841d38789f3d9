// The report's measures of tracking health.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "afield/sample.h"
#include "harness/report/log_histogram.h"

namespace afield {

// How well one stream did: its rate, gaps, latency, and the accuracy that it claimed.
class StreamDigest {
 public:
  // `length` is the run's.
  StreamDigest(StreamDeclaration declaration, Duration length);

  // Every data sample is counted first, which finds the stream's usual pace, and then added.
  void Count(const Sample& sample);
  void Add(const Sample& sample);

  Value Finish() &&;

 private:
  struct Mean {
    void Add(double value) { mean += (value - mean) / static_cast<double>(++count); }

    int64_t count = 0;
    double mean = 0;
  };
  // One stretch of the run.
  struct Slice {
    Mean interval_s{};  // From each measurement back to the one before.
    Mean latency_s{};
    Mean sigma_m{};
    Mean hdop{};
  };
  struct Gap {
    Time from{};
    Duration length{};
  };

  void NoteSilence(Time until);
  void NoteLatency(const Sample& sample, Slice& slice);
  void NoteAccuracy(const Payload& payload, Slice& slice);
  Value Series(Mean Slice::*measure, int decimals) const;
  Value Rates() const;

  StreamDeclaration declaration_;
  Duration length_;
  std::map<std::string_view, int64_t> kinds_;
  std::optional<Time> counted_;
  LogHistogram intervals_s_;

  std::vector<Slice> slices_;
  std::optional<Duration> gap_threshold_;
  std::optional<Time> added_;
  std::vector<Gap> longest_gaps_;
  int64_t gaps_ = 0;
  Duration silence_{};
  // A free clock's least delay, in this window of time and in the one before.
  Time window_end_{};  // Zero once the clock has restarted.
  std::optional<Time> stamped_;
  Duration promptest_{};
  Duration promptest_before_{};
  bool delayed_ = false;
  LogHistogram latencies_s_;
  LogHistogram sigmas_m_;
  LogHistogram hdops_;
};

}  // namespace afield

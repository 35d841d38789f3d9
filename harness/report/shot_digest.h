// The report's list of shots and misfires, within its share of the page.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/report/log_histogram.h"
#include "harness/report/page_values.h"
#include "harness/report/player_shots.h"

namespace afield {

// Players' shots, each with why it ended as it did.
class ShotDigest {
 public:
  // Every event is counted first, and then every event is added, in the same order.
  void Count(const Event& event);
  void Add(Time time, const Event& event);

  // Appends a line for whatever was left out.
  Value Finish(std::vector<std::string>& thinned) &&;

 private:
  struct Series {
    int64_t count = 0;
    int64_t kept = 0;
    EvenPicker picker{};
  };

  void AddMisfire(Time time, const Event& event);

  ShotPairer pairer_;
  std::map<int, LogHistogram> aim_ages_s_;  // By player.
  Series hits_;
  Series misses_;
  Series misfires_;
  std::map<std::string_view, int64_t> verdicts_;
  Value::Array rows_;
};

}  // namespace afield

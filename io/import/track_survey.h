// What one pass through a file learns of each device in it.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/formats/decoder.h"
#include "io/import/motion_summary.h"
#include "io/import/recording.h"
#include "io/import/time_repair.h"

namespace afield {

struct TimeSpan {
  Time first{};
  Time last{};
};

// By the index of the payload's alternative.
using KindSet = std::bitset<std::variant_size_v<Payload>>;

template <typename... Kinds>
KindSet KindsOf() {
  KindSet kinds;
  (kinds.set(Payload(Kinds{}).index()), ...);
  return kinds;
}

// One channel of one part.
struct TrackSurvey {
  Channel channel{};
  uint32_t channel_index = 0;
  int64_t count = 0;
  std::array<int64_t, std::variant_size_v<Payload>> count_of_kind{};
  KindSet kinds{};
  std::vector<TimeSpan> spans{};  // Between them are silences of more than the longest gap.
  MotionSummary motion{};
  DecodeReport repairs{};
  int64_t untimed = 0;
  absl::Status status{};  // An error if its times are unusable.
};

struct PartSurvey {
  DecodeReport report;
  std::vector<TrackSurvey> tracks{};  // By channel. Some may have no readings.
  int64_t void_fixes = 0;
  int64_t places = 0;  // The rows, sentences or messages that gave readings.
};

absl::StatusOr<PartSurvey> SurveyPart(const InputPart& part, const TimeRules& rules,
                                      Duration max_gap);

}  // namespace afield

// Where several files' clocks lie on the run's.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "afield/time.h"
#include "io/base/warn.h"
#include "io/import/track_survey.h"

namespace afield {

struct FileClock {
  TimeSpan Extent() const;

  std::string path;
  std::vector<TimeSpan> spans{};  // When it has samples, with its timescale and offset applied.
  Duration offset{};              // How much of that is its offset.
};

struct Timeline {
  std::vector<Duration> shifts;  // For each file: added to its times, they begin at zero.
  Duration duration{};           // With the silences shortened.
};

// Files whose times overlap are on one clock, and keep them. The others each start at zero, plus
// their offset. Warns of that, and of each silence that will be shortened to `max_gap`.
Timeline PlanTimeline(std::span<const FileClock> files, Duration max_gap, const Warn& warn);

}  // namespace afield

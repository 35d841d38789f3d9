#include "io/import/timeline.h"

#include <algorithm>

#include "afield/text.h"
#include "io/formats/calendar.h"

namespace afield {
namespace {

// Files that keep their times relative to one another.
struct ClockGroup {
  TimeSpan extent;
  std::vector<size_t> files;
};

std::vector<ClockGroup> GroupByOverlap(std::span<const FileClock> files) {
  std::vector<ClockGroup> singles;
  for (size_t i = 0; i < files.size(); ++i) singles.push_back({files[i].Extent(), {i}});
  std::stable_sort(singles.begin(), singles.end(), [](const ClockGroup& a, const ClockGroup& b) {
    return a.extent.first < b.extent.first;
  });
  std::vector<ClockGroup> groups;
  for (const ClockGroup& single : singles) {
    // An offset places a file that has no date by itself.
    const auto is_placed = [files](const ClockGroup& group) {
      return !IsDated(group.extent.first) && files[group.files.front()].offset != Duration{};
    };
    if (groups.empty() || is_placed(groups.back()) || is_placed(single) ||
        single.extent.first > groups.back().extent.last) {
      groups.push_back(single);
      continue;
    }
    groups.back().extent.last = std::max(groups.back().extent.last, single.extent.last);
    groups.back().files.push_back(single.files.front());
  }
  return groups;
}

void WarnOfSeparateClocks(std::span<const FileClock> files, std::span<const ClockGroup> groups,
                          const Warn& warn) {
  std::string list;
  for (const ClockGroup& group : groups) {
    list += list.empty() ? "" : "; ";
    for (const size_t file : group.files) {
      list += Cat(file == group.files.front() ? "" : " with ", files[file].path);
    }
    list += IsDated(group.extent.first) ? Cat(" begins at ", FormatUtc(group.extent.first))
                                        : " has no date";
  }
  warn(Cat("the files' times do not overlap, so each starts at zero (", list,
           "). To line them up, give --time-offset or --timescale."));
}

struct PlacedSpan {
  TimeSpan span;
  const FileClock* file;
};

Duration ShortenSilences(std::vector<PlacedSpan> spans, Duration max_gap, const Warn& warn) {
  std::stable_sort(spans.begin(), spans.end(), [](const PlacedSpan& a, const PlacedSpan& b) {
    return a.span.first < b.span.first;
  });
  Time end;
  Duration cut;
  size_t silences = 0;
  for (const PlacedSpan& placed : spans) {
    const Duration silence = placed.span.first - end;
    if (silence > max_gap) {
      if (++silences <= DecodeReport::kMaxMessages) {
        warn(Cat(placed.file->path, ": a silence of ", silence.seconds(), " s, from ",
                 (end - cut).seconds(), " s into the run, is shortened to ", max_gap.seconds(),
                 " s. --max-gap sets that length."));
      }
      cut = cut + (silence - max_gap);
    }
    end = std::max(end, placed.span.last);
  }
  if (silences > DecodeReport::kMaxMessages) warn(Cat(silences, " silences in all are shortened."));
  return end - Time{} - cut;
}

}  // namespace

TimeSpan FileClock::Extent() const {
  TimeSpan extent = spans.front();
  for (const TimeSpan& span : spans) {
    extent = {std::min(extent.first, span.first), std::max(extent.last, span.last)};
  }
  return extent;
}

Timeline PlanTimeline(std::span<const FileClock> files, Duration max_gap, const Warn& warn) {
  const std::vector<ClockGroup> groups = GroupByOverlap(files);
  // A mesh has no times to line up.
  const auto is_timed = [](const ClockGroup& group) {
    return group.extent.last > group.extent.first || IsDated(group.extent.first);
  };
  if (std::count_if(groups.begin(), groups.end(), is_timed) > 1)
    WarnOfSeparateClocks(files, groups, warn);

  const auto start_of = [files](const ClockGroup& group) {
    return Time{} + (group.files.size() == 1 ? files[group.files.front()].offset : Duration{});
  };
  Time earliest = start_of(groups.front());
  for (const ClockGroup& group : groups) earliest = std::min(earliest, start_of(group));

  Timeline timeline{std::vector<Duration>(files.size())};
  std::vector<PlacedSpan> spans;
  for (const ClockGroup& group : groups) {
    const Duration shift = (start_of(group) - earliest) + (Time{} - group.extent.first);
    for (const size_t file : group.files) {
      timeline.shifts[file] = shift;
      for (const TimeSpan& span : files[file].spans) {
        spans.push_back({{span.first + shift, span.last + shift}, &files[file]});
      }
    }
  }
  timeline.duration = ShortenSilences(std::move(spans), max_gap, warn);
  return timeline;
}

}  // namespace afield

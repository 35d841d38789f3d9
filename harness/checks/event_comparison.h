// Compares two runs by their events, for when their hashes cannot agree: after a retune, a new
// revision or a cut. EventCheck feeds it from a trace and a replay.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "afield/event.h"
#include "afield/time.h"

namespace afield {

inline constexpr double kDefaultFieldTolerance = 1e-6;

struct EventTolerance {
  Duration time{};
  // A real number may differ by this much or, if it is larger than 1, by this share of itself. So
  // may each axis of a vector. Whole numbers, flags and text must be equal.
  double fields = 0;
  std::vector<std::string> ignored{};  // Events, and fields as "EVENT.FIELD".
};

// Matches each subject's events in order, by name, object, time and fields.
class EventComparison {
 public:
  explicit EventComparison(EventTolerance tolerance) : tolerance_(std::move(tolerance)) {}

  // The events of one tick, on each side. Times must not go back.
  void Take(Time time, std::span<const Event> recorded, std::span<const Event> now);
  // After the last: whatever still waits for its match has none.
  void Finish();

  bool differs() const { return first_difference_.has_value(); }
  std::optional<Time> first_difference() const { return first_difference_; }
  // The first difference of each subject, then the totals. Each line begins with a newline.
  std::string Describe() const;

 private:
  struct Timed {
    Time time;
    Event event;
  };
  // What has happened on one side and not yet on the other.
  struct Unmatched {
    std::deque<Timed> events;
    bool recorded = false;
  };

  bool Ignores(std::string_view name) const;
  std::vector<std::string> FieldsThatDiffer(const Event& first, const Event& second) const;
  void CountChangedFields(std::span<const Event> recorded, std::span<const Event> now);
  void Match(Timed timed, bool recorded);
  void Expire(Time before);
  void Differ(const std::string& subject, const Timed* recorded, const Timed* now);

  EventTolerance tolerance_;
  std::map<std::string, Unmatched> unmatched_;
  // After its first difference, all that a subject does may differ, so it is followed no further.
  std::set<std::string> differing_;
  std::optional<Time> first_difference_;
  std::string first_differences_;
  std::map<std::string, std::pair<int64_t, int64_t>> counts_;  // By name: recorded, and now.
  std::map<std::string, int64_t> changed_fields_;              // By "EVENT.FIELD".
};

}  // namespace afield

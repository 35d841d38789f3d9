#pragma once

#include <algorithm>
#include <cassert>
#include <vector>

#include "afield/state.h"
#include "afield/world.h"

namespace afield {

// Entries in order of their member `time`, covering at least World::kHistory before the newest.
// Memory is bounded at any rate of adding, and once it has grown nothing more is allocated.
template <typename Entry>
class TimeSeries {
 public:
  // The entries on either side of a time. Beyond either end, both are the entry at that end.
  struct Span {
    const Entry& before;
    const Entry& after;
    double fraction;
  };

  bool empty() const { return entries_.empty(); }
  const Entry& newest() const {
    assert(!empty());
    return entries_.back();
  }
  bool IsNews(Time time) const { return empty() || time > newest().time; }

  // In any order. An entry replaces one of the same time.
  void Add(const Entry& entry) {
    if (!IsNews(entry.time)) return Insert(entry);
    const size_t count = entries_.size();
    if (count >= 2 && entry.time - entries_[count - 2].time < kFinest) {
      entries_.back() = entry;
      return;
    }
    if (count >= 8 && entry.time - entries_[count / 3].time > World::kHistory) {
      entries_.erase(entries_.begin(), entries_.begin() + static_cast<ptrdiff_t>(count / 3));
    }
    entries_.push_back(entry);
  }

  Span Around(Time when) const {
    if (when >= newest().time) return {newest(), newest(), 0};
    const auto after = FirstAfter(when);
    if (after == entries_.begin()) return {*after, *after, 0};
    const Entry& before = *(after - 1);
    return {before, *after, (when - before.time).seconds() / (after->time - before.time).seconds()};
  }

  void Visit(StateVisitor& state) { state.Field("entries", entries_); }

 private:
  // Entries closer together than this are thinned out.
  static constexpr Duration kFinest = Milliseconds(0.5);

  auto FirstAfter(Time when) const {
    return std::upper_bound(entries_.begin(), entries_.end(), when,
                            [](Time time, const Entry& entry) { return time < entry.time; });
  }

  void Insert(const Entry& entry) {
    const auto after = FirstAfter(entry.time);
    const bool first = after == entries_.begin();
    if (!first && (after - 1)->time == entry.time) {
      entries_[static_cast<size_t>(after - entries_.begin()) - 1] = entry;
    } else if (newest().time - entry.time <= World::kHistory &&
               after->time - entry.time >= kFinest &&
               (first || entry.time - (after - 1)->time >= kFinest)) {
      entries_.insert(after, entry);
    }
  }

  std::vector<Entry> entries_;
};

}  // namespace afield

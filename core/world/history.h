#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "afield/state.h"
#include "afield/time.h"

namespace afield {

// The recent values of something that changes now and then. Old entries are reused, along with any
// memory that they own, so steady use allocates nothing.
template <typename T>
class History {
 public:
  struct Entry {
    Time since{};
    T value{};

    void Visit(StateVisitor& state) {
      state.Field("since", since);
      state.Field("value", value);
    }
  };

  bool empty() const { return count_ == 0; }
  const Entry& oldest() const { return ring_[Slot(0)]; }
  const Entry& newest() const { return ring_[Slot(count_ - 1)]; }
  Entry& newest() { return ring_[Slot(count_ - 1)]; }
  void Clear() { count_ = 0; }

  // The value to fill in for `now`, which may hold anything. Forgets what was already replaced by
  // the time `horizon`.
  T& Write(Time now, Time horizon) {
    if (!empty() && newest().since >= now) return newest().value;
    while (count_ > 1 && ring_[Slot(1)].since <= horizon) {
      first_ = Slot(1);
      --count_;
    }
    if (count_ == ring_.size()) {
      std::rotate(ring_.begin(), ring_.begin() + static_cast<std::ptrdiff_t>(first_), ring_.end());
      first_ = 0;
      ring_.emplace_back();
    }
    ++count_;
    newest().since = now;
    return newest().value;
  }

  // The entry in force at that time, or null if it is before the first.
  const Entry* At(Time when) const {
    for (size_t i = count_; i-- > 0;) {
      if (const Entry& entry = ring_[Slot(i)]; entry.since <= when) return &entry;
    }
    return nullptr;
  }

  void Visit(StateVisitor& state) {
    std::vector<Entry> entries;
    for (size_t i = 0; i < count_; ++i) entries.push_back(ring_[Slot(i)]);
    state.Field("entries", entries);
    if (!state.restoring()) return;
    ring_ = std::move(entries);
    first_ = 0;
    count_ = ring_.size();
  }

 private:
  size_t Slot(size_t age_order) const {
    const size_t slot = first_ + age_order;
    return slot < ring_.size() ? slot : slot - ring_.size();
  }

  std::vector<Entry> ring_;
  size_t first_ = 0;
  size_t count_ = 0;
};

}  // namespace afield

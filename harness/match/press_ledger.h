#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "afield/sample.h"

namespace afield {

// Holds the presses and releases that reach a server against those that one client sent: each must
// come once, and in order. What it returns is the complaint, if there is one.
class PressLedger {
 public:
  void Send(const ButtonEdge& edge, Time when) { sent_.push_back({edge, when}); }
  // The connection has broken, so those still on their way may never come.
  void Excuse();
  std::optional<std::string> Arrive(const ButtonEdge& edge);
  // Of those sent before that time.
  std::optional<std::string> FindMissing(Time sent_before) const;

 private:
  struct Entry {
    ButtonEdge edge;
    Time sent;
    bool excused = false;
  };

  // The first entry from `next` on that should have come, or the end.
  size_t FirstOwed(size_t next) const;

  std::vector<Entry> sent_;
  // Two presses can be alike in every way, and of those that are excused any may have come. So
  // this has each place in sent_ that the next to arrive could be at.
  std::set<size_t> next_{0};
};

}  // namespace afield

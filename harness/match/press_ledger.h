#pragma once

#include <deque>
#include <optional>
#include <string>

#include "afield/sample.h"

namespace afield {

// Holds the presses and releases that reach a server against those that one client sent: each must
// come once, and in order. What it returns is the complaint, if there is one.
class PressLedger {
 public:
  void Send(const ButtonEdge& edge, Time when) { pending_.push_back({edge, when}); }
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

  std::deque<Entry> pending_;
};

}  // namespace afield

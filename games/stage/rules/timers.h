#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "afield/table.h"
#include "afield/time.h"

namespace afield::stage {

// Each object's timers, of which it has at most one for each event. Waiting costs nothing.
class Timers {
 public:
  struct Rung {
    Time due;
    EntityId id;
    std::string event;
  };

  void Start(EntityId id, std::string_view event, Time due);
  void Stop(EntityId id, std::string_view event);
  void StopAll(EntityId id) { running_.Remove(id); }

  // Removes the timers that are due, and lists them by time, then handle, then when they began.
  std::vector<Rung> TakeDue(Time now);

  void Visit(StateVisitor& state);

 private:
  struct Timer {
    std::string event;
    Time due;

    void Visit(StateVisitor& state);
  };

  Table<std::vector<Timer>> running_;
  Time next_due_{};  // Nothing is due before this.
};

}  // namespace afield::stage

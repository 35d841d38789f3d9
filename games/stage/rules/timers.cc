#include "timers.h"

#include <algorithm>
#include <limits>

namespace afield::stage {

void Timers::Timer::Visit(StateVisitor& state) {
  state.Field("event", event);
  state.Field("due", due);
}

void Timers::Start(EntityId id, std::string_view event, Time due) {
  Stop(id, event);
  std::vector<Timer>* timers = running_.Edit(id);
  (timers ? *timers : running_.Add(id)).push_back({std::string(event), due});
  next_due_ = std::min(next_due_, due);
}

void Timers::Stop(EntityId id, std::string_view event) {
  std::vector<Timer>* timers = running_.Edit(id);
  if (timers == nullptr) return;
  std::erase_if(*timers, [event](const Timer& timer) { return timer.event == event; });
  if (timers->empty()) running_.Remove(id);
}

std::vector<Timers::Rung> Timers::TakeDue(Time now) {
  std::vector<Rung> rung;
  if (now < next_due_) return rung;
  next_due_ = {std::numeric_limits<int64_t>::max()};
  for (const auto& [id, timers] : running_) {
    for (const Timer& timer : timers) {
      if (timer.due <= now) {
        rung.push_back({timer.due, id, timer.event});
      } else {
        next_due_ = std::min(next_due_, timer.due);
      }
    }
  }
  for (const Rung& timer : rung) Stop(timer.id, timer.event);
  std::stable_sort(rung.begin(), rung.end(),
                   [](const Rung& a, const Rung& b) { return a.due < b.due; });
  return rung;
}

void Timers::Visit(StateVisitor& state) {
  state.Field("running", running_);
  state.Field("next_due", next_due_);
}

}  // namespace afield::stage

// A client's jitter buffer: decides when each of the server's ticks is shown.
#pragma once

#include <optional>

#include "afield/time.h"

namespace afield {

// The time of the run that a client shows. Ticks come unevenly, so it stays just far enough behind
// the server that about 19 in 20 have come by their end. It runs smoothly, and never goes back.
class PlayoutClock {
 public:
  // The run is known to have reached `run_time`, as of `local` on the client's own clock.
  void Hear(Time run_time, Time local);
  void AdvanceTo(Time local);

  // Zero until something has been heard.
  Time now() const { return lag_ ? local_ - *lag_ : Time{}; }
  // From a time of the run to the same moment on the client's clock.
  Duration lag() const { return lag_.value_or(Duration{}); }

 private:
  Time local_{};
  std::optional<Duration> lag_;
  Duration wanted_lag_{};
};

}  // namespace afield

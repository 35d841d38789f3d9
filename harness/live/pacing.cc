#include "harness/live/pacing.h"

#include "core/base/status_macros.h"

namespace afield {

absl::Status PlayInRealTime(Run& run, const std::vector<Sink*>& sinks, RunClock& clock,
                            const std::function<bool(Time now)>& frame) {
  const Simulation& simulation = run.simulation();
  const auto allow = [&] {
    clock.AllowUntil(run.rate().StartOf(simulation.ticks()) + kMaxCatchUp);
  };
  // A level's scan is indexed when it is first asked about, which is too slow for a tick.
  simulation.world().room();
  allow();
  while (!run.ended()) {
    clock.SleepUntil(run.rate().EndOf(simulation.ticks()));
    AFIELD_RETURN_IF_ERROR(run.PlayTo(run.rate().TickAt(clock.Now()), sinks));
    allow();
    if (run.ended() || frame(clock.Now())) continue;
    run.SetLength(simulation.ticks() + 1);
    AFIELD_RETURN_IF_ERROR(run.Play(sinks));
  }
  return absl::OkStatus();
}

}  // namespace afield

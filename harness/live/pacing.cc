#include "harness/live/pacing.h"

#include "core/base/status_macros.h"

namespace afield {

absl::StatusOr<Duration> PlayInRealTime(Run& run, const std::vector<Sink*>& sinks, Clock& clock,
                                        const std::function<bool(Time now)>& frame) {
  const Simulation& simulation = run.simulation();
  const Time start = clock.Now();
  Duration lost;
  const auto run_time = [&] { return Time{} + (clock.Now() - start - lost); };
  while (!run.ended()) {
    clock.SleepUntil(start + lost + (run.rate().EndOf(simulation.ticks()) - Time{}));
    const Time limit = simulation.world().now() + kMaxCatchUp;
    const Time now = run_time();
    if (now > limit) lost = lost + (now - limit);
    AFIELD_RETURN_IF_ERROR(run.PlayTo(run.rate().TickAt(std::min(now, limit)), sinks));
    if (run.ended() || frame(run_time())) continue;
    run.SetLength(simulation.ticks() + 1);
    AFIELD_RETURN_IF_ERROR(run.Play(sinks));
  }
  return lost;
}

}  // namespace afield

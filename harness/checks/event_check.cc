#include "harness/checks/event_check.h"

#include "afield/text.h"

namespace afield {

absl::Status EventCheck::OnTick(const Simulation& simulation) {
  const Time now = simulation.world().now();
  bool in_step = false;
  while (!recording_over_ && recorded_rate_.EndOf(next_recorded_tick_) <= now) {
    recording_over_ = !recorded_.MoveTo(next_recorded_tick_);
    const Time time = recorded_rate_.EndOf(next_recorded_tick_++);
    in_step = time == now;
    if (!in_step && !recording_over_) comparison_.Take(time, recorded_.events(), {});
  }
  if (recording_over_) {
    uncompared_events_ += std::ssize(simulation.events());
    return absl::OkStatus();
  }
  ++compared_ticks_;
  comparison_.Take(now, in_step ? recorded_.events() : std::span<const Event>(),
                   simulation.events());
  return absl::OkStatus();
}

absl::Status EventCheck::Finish(const Simulation& simulation) {
  comparison_.Finish();
  const std::optional<Time> first = comparison_.first_difference();
  if (!first) return absl::OkStatus();
  findings_.failures.push_back(
      {Failure::Kind::kEvents, "events",
       simulation.world().level().rate.TickAt(*first - Duration{1}),
       Cat("the events differ from the recorded ones.", comparison_.Describe())});
  return absl::OkStatus();
}

}  // namespace afield

#include "io/host/run.h"

#include "core/base/status_macros.h"

namespace afield {

absl::StatusOr<Run> Run::Create(const GameDefinition& game, RunSetup setup) {
  AFIELD_ASSIGN_OR_RETURN(std::unique_ptr<Simulation> simulation, Simulation::Create(game, setup));
  return Run(std::move(setup), std::move(simulation));
}

absl::Status Run::Play(const std::vector<Sink*>& sinks, const std::function<bool()>& pause) {
  while (!ended() && !(pause && pause())) {
    AFIELD_ASSIGN_OR_RETURN(const std::span<const Sample> samples, sequencer_.Take(*simulation_));
    const Tick tick = simulation_->ticks();
    for (Sink* sink : sinks) AFIELD_RETURN_IF_ERROR(sink->OnInputs(tick, samples));
    simulation_->Step(samples);
    for (Sink* sink : sinks) AFIELD_RETURN_IF_ERROR(sink->OnTick(*simulation_));
  }
  return absl::OkStatus();
}

absl::Status Run::PlayTo(Tick ticks, const std::vector<Sink*>& sinks) {
  return Play(sinks, [this, ticks] { return simulation_->ticks() >= ticks; });
}

}  // namespace afield

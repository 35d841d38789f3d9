#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "afield/simulation.h"
#include "io/base/sink.h"

namespace afield {

// Counts what passes.
struct RunCounts final : Sink {
  absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> inputs) override {
    for (const Sample& sample : inputs) samples += sample.is_data() ? 1 : 0;
    return absl::OkStatus();
  }
  absl::Status OnTick(const Simulation& simulation) override {
    ++ticks;
    for (const Event& event : simulation.events()) {
      ++events;
      ++events_by_name[event.name];
    }
    return absl::OkStatus();
  }

  Tick ticks = 0;
  int64_t samples = 0;
  int64_t events = 0;
  std::map<std::string, int64_t> events_by_name;
};

}  // namespace afield

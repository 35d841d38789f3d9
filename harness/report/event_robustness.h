// Would this event still happen with another tracker? The run is played to shortly before each one,
// and copies of it then go on with the tracker's errors. README.md gives the method.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "harness/run/game_catalog.h"
#include "harness/run/jobs.h"
#include "io/trace/trace_reader.h"
#include "sim/sensors/sensor_profile.h"

namespace afield {

// What is missing gets a default that suits the trace and the profile.
struct EventRobustnessOptions {
  std::string event{};
  SensorProfile sensors{};
  std::optional<int64_t> runs{};
  uint64_t seed = 1;
  std::optional<double> within_s{};  // How much earlier or later it may happen.
  std::optional<double> settle_s{};  // How long before that the errors begin.
  JobLimits limits{};                // At least one job, since a copy of a run is a process.
};

struct JudgedEvent {
  Time time{};
  std::string subject{};
  std::string object{};
  double agreement = 0;
  std::string left_out{};  // Why it has no agreement, if so.
};

struct EventRobustness {
  int64_t runs = 0;
  double within_s = 0;
  double settle_s = 0;
  std::vector<JudgedEvent> judged{};  // In order of time, and never empty.
  std::vector<JudgedEvent> left_out{};
  double agreement = 0;
  int64_t deaths = 0;  // Runs that crashed or hung, in which the event counts as lost.
  std::string first_death{};
};

// Refuses an event that the game does not have, and a trace with none that can be judged.
absl::StatusOr<EventRobustness> JudgeEventRobustness(const GameCatalog& games,
                                                     const TraceReader& trace,
                                                     const EventRobustnessOptions& options);

}  // namespace afield

// Is this tracker good enough for this game? README.md gives the method.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "harness/run/game_catalog.h"
#include "io/base/warn.h"
#include "io/trace/trace_reader.h"
#include "sim/sensors/sensor_profile.h"

namespace afield {

struct RobustnessOptions {
  SensorProfile sensors{};
  int64_t runs = 200;
  uint64_t seed = 1;
};

// Some shots, and what became of them. The counts under errors are means over the runs.
struct ShotOdds {
  int64_t shots = 0;
  int64_t landed = 0;
  double still_landing = 0;
  double newly_landing = 0;

  // Only if some landed.
  double hit_agreement() const { return still_landing / static_cast<double>(landed); }
  // Under errors. Only if there are some shots.
  double hit_rate() const { return (still_landing + newly_landing) / static_cast<double>(shots); }
};

// Where each band of range begins.
inline constexpr std::array<double, 6> kRangeBandsM = {0, 2, 5, 10, 20, 40};

struct Robustness {
  ShotOdds all{};
  // A miss with no target in sight is in no band, and has no kind of target.
  std::array<ShotOdds, kRangeBandsM.size()> by_range{};
  std::map<std::string, ShotOdds> by_weapon{};
  ShotOdds at_players{};
  ShotOdds at_others{};
  // Each run's hit agreement, from the worst to the best.
  std::vector<double> agreements{};
  // Landed shots that could not be made to land again from their events. They are left out.
  int64_t unjudged = 0;
};

// Refuses a trace in which no player's shot landed.
absl::StatusOr<Robustness> JudgeRobustness(const GameCatalog& games, const TraceReader& trace,
                                           const RobustnessOptions& options, const Warn& warn);

}  // namespace afield

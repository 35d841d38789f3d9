#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "afield/scene.h"
#include "afield/sink.h"
#include "afield/world.h"
#include "harness/report/floor_plan.h"
#include "harness/report/log_histogram.h"

namespace afield {

// Where a simulation had the players, and whatever was around them.
class MotionDigest final : public Sink {
 public:
  // Spaces its points so that a run this long, with this many players, fits the page.
  MotionDigest(Tick ticks, TickRate rate, int players);

  absl::Status OnTick(const Simulation& simulation) override;

  // Missing if no head was ever placed.
  std::optional<HeadHeights> heads() const;
  // These append a line for whatever was left out.
  Value TakePaths(std::vector<std::string>& thinned);
  Value TakeActors(std::vector<std::string>& thinned);

 private:
  void NotePlayers(const World& world);
  void NoteActors(const Simulation& simulation);

  TickRate rate_;
  Tick path_ticks_;
  Tick actor_ticks_;
  std::map<int, Value::Array> paths_;
  double start_height_m_ = 0;
  LogHistogram head_heights_m_;  // Above the start.
  Scene scene_;
  // Those of the last frame, with their places in `actor_names_`.
  std::map<EntityId, size_t> known_actors_;
  Value::Array actor_names_;
  Value::Array frames_;
  bool crowded_ = false;
};

}  // namespace afield

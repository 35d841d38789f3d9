#pragma once

#include <deque>
#include <optional>

#include "afield/simulation.h"
#include "core/world/own_poses.h"
#include "io/base/sink.h"

namespace afield {

struct ShotCounts {
  int64_t on_target = 0;  // Hitscan shots that were on target on their shooter's screen.
  int64_t landed = 0;     // Those of them that the server gave as hits on that same target.

  void Visit(StateVisitor& state);
};

// Compares what one client's screen showed at each pull of the trigger with what the server made of
// it. The screen is judged on the client, before the server has heard of the press, and without any
// history: the gun where it is drawn, against the world as it then stands. It knows a game by the
// shooter's names for its action and events. As a sink, it listens to the client.
class ShotTally final : public Sink {
 public:
  explicit ShotTally(int player) : player_(player) {}

  absl::Status OnTick(const Simulation& client) override;
  // After `own` has taken the client's newest samples.
  void WatchScreen(const Simulation& client, const OwnPoses& own);
  // After each of the server's ticks.
  void WatchServer(const Simulation& server, ShotCounts& counts);

 private:
  struct Pull {
    std::optional<Time> seen;
    std::optional<CastHit> target;  // The opponent under the sights.
  };

  std::optional<CastHit> TargetOnScreen(const Simulation& client, const OwnPoses& own, Time when);
  std::vector<Pull> TakeArrived(const World& server);

  int player_;
  bool round_over_ = false;  // On the screen, where a pull is then no shot.
  std::deque<Pull> pulls_;   // On their way.
  Scene scene_;
};

}  // namespace afield

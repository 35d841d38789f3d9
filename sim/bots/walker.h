// The scenario source "walker", which also gives a joining bot a head.
#pragma once

#include <memory>
#include <vector>

#include "afield/source.h"

namespace afield {

struct WalkerOptions {
  Role role{};
  int64_t rate_hz = 60;
  double speed_mps = 1.4;
  double eye_height_m = 1.65;
  // Walked round and round from the first point. Their heights are the ground's.
  std::vector<Vec3> route_m{};
  // Without a route, the walker wanders within this distance of `start_m`.
  Vec3 start_m{};
  double radius_m = 50;
  // The mean wait at each point of the route or the wandering.
  double pause_s = 1;
};

WalkerOptions ReadWalkerOptions(const ValueReader& in);

// The exact head poses of a synthetic person who walks, turns, waits and looks about. They take no
// notice of the game, as a recorded walk does not, and never finish.
std::unique_ptr<Source> MakeWalker(WalkerOptions options, uint64_t seed);

}  // namespace afield

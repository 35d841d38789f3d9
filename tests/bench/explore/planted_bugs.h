// Tiny games with a bug each, for measuring and testing `explore`. All are played by one walker,
// and react to what happens to their tracking.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "afield/game.h"

namespace afield {

class Moment;

struct PlantedBug {
  enum class Kind : uint8_t {
    kShallow,  // One rare step.
    kDeep,     // Three or more, in order.
    kHeldOut,  // Deep, and planted when the search was finished. Do not tune the search on these.
  };

  std::string name;  // Also that of the invariant that it breaks.
  Kind kind = Kind::kDeep;
  bool (*breaks)(Moment&) = nullptr;  // Plays one tick.
};

std::span<const PlantedBug> PlantedBugs();

// Bugs do not affect each other, so a game with several fails wherever each alone would.
GameDefinition GameWith(std::vector<PlantedBug> bugs);

// Writes a synthetic trace for those games: a minute round a circle, at ten ticks a second.
void RecordLaps(const std::string& path);

}  // namespace afield

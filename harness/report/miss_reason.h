// Says in a sentence why a shot ended as it did, from its events alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/report/player_shots.h"

namespace afield {

// How a shot ended, for a person.
struct ShotStory {
  // "hit", or the first of these that holds: "tracking lost", "blocked", "no target",
  // "out of range", "stale aim", "aim off".
  std::string_view verdict;
  std::string text;
  // The gap that `text` states, if it states one.
  std::optional<double> miss_m{};
  // The side of the target that it passed, anticlockwise from the shooter's right, if that is
  // known.
  std::optional<double> side_rad{};
};

// `end` is the shot's `shot_hit` or `shot_missed`. An aim is stale only if it is much older than
// `usual_age_s`, since a slow sensor's is always old.
ShotStory ExplainShot(const PlayerShot& shot, const Event& end, double usual_age_s);

}  // namespace afield

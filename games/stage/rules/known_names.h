#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "afield/game.h"

namespace afield::stage {

// The names that a level may use. Any other is a mistake, and the nearest of these is suggested.
struct KnownNames {
  std::vector<std::string> classes;
  std::vector<std::string> states;
  std::vector<EventType> event_types;
  std::vector<std::string> events;
  std::vector<std::string> own_events;
  std::vector<std::string> participants;  // Entities, geometry and players.
  std::vector<std::string> markers;
  std::vector<std::string> joints;
  std::vector<std::string> counters;
  std::vector<std::string> role_parts;

  // Those that do not depend on the level's settings.
  static KnownNames Of(const GameSetup& setup);
};

inline bool Contains(const std::vector<std::string>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

// One of `names`, or empty after a mistake.
std::string ReadName(const ValueReader& in, const std::vector<std::string>& names);
Role ReadRole(const ValueReader& in, const KnownNames& known);

}  // namespace afield::stage

// What each importer makes, before it is written as a level's value tree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "afield/level.h"
#include "afield/value.h"
#include "io/levels/maps/remarks.h"

namespace afield {

// No level reaches farther than this from its origin.
inline constexpr double kLevelReachM = 1e5;

struct EntityDraft {
  std::string entity_class;
  Vec3 position_m{};
  double yaw_deg = 0;
  Value properties{};
};

struct LevelDraft {
  std::string format{};
  std::string name{};
  std::string description{};
  std::string mode = "solo";
  std::optional<Geodetic> origin{};
  Vec3 start_m{};
  std::optional<double> start_yaw_deg{};
  std::optional<double> ground_m{};
  std::vector<GeometryChunk> geometry{};
  std::vector<EntityDraft> entities{};
  int64_t buildings = 0;
  Remarks unsupported{};
  Remarks changed{};
  std::vector<std::string> input_paths{};  // The files that it named, none to be overwritten.
};

// A shooter level, as docs/levels.md describes. Chunks with no triangle are left out.
Value LevelValue(const LevelDraft& draft);

}  // namespace afield

// Turns a level's JSON tree into the Level and the entities that a game is made from.
// docs/levels.md describes the file.
#pragma once

#include <vector>

#include "afield/game.h"

namespace afield {

inline constexpr int kLevelFormatVersion = 1;

// Refuses what is no level, or is one from a newer afield, before its keys are judged.
absl::Status CheckLevelVersion(const Value& level, const std::string& origin);

// These record their mistakes in the reader.
Level ReadLevel(const ValueReader& root);
std::vector<LevelEntity> ReadLevelEntities(const ValueReader& root);
// Rewrites entities' latitudes and longitudes as positions, so that they go wherever the anchor is
// moved to. It leaves alone a level with a mistake in those.
void TieEntitiesToLevel(Value& level);
// Once the game has said which classes it knows.
void CheckEntityClasses(const ValueReader& root, const Vocabulary& vocabulary);

}  // namespace afield

// Monsters think ten times a second, each in a tick of its own, and glide in between.
#pragma once

#include <optional>

#include "match.h"

namespace afield::shooter {

// Stands it on the floor, moved out of any wall. None if there is no room near.
EntityId SpawnMonster(Match& match, size_t kind, const Pose& pose, std::optional<size_t> def);
void ThinkMonsters(Match& match);
// After a blow that it survives, it may flinch, and turns on whoever dealt it.
void ProvokeMonster(Match& match, const Blow& blow);
// After a blow that it does not.
void FellMonster(Match& match, const Blow& blow);

inline constexpr int64_t kThoughtsPerSecond = 10;

}  // namespace afield::shooter

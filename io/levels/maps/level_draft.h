// What each importer makes is a LevelDraft, which is then written as a level's value tree.
#pragma once

#include "afield/level_making.h"

namespace afield {

// No level reaches farther than this from its origin.
inline constexpr double kLevelReachM = 1e5;

}  // namespace afield

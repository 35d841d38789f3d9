// What `--bot gun` does.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "afield/game.h"
#include "afield/source.h"

namespace afield {

// Drops the sources' gun streams, and adds a source that gives every player a bot's gun from the
// tick after they join. Given `only`, just those players get one, and at once. The game must
// outlive the sources.
void ReplaceGunsWithBots(const GameDefinition& game, uint64_t seed,
                         std::vector<std::unique_ptr<Source>>& sources,
                         const std::set<int>& only = {});

}  // namespace afield

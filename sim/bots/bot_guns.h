// What `--bot gun` does.
#pragma once

#include <memory>
#include <vector>

#include "afield/game.h"
#include "afield/source.h"

namespace afield {

// Drops the sources' gun streams, and adds a source that gives every player a bot's gun from the
// tick after they join. The game must outlive the sources.
void ReplaceGunsWithBots(const GameDefinition& game, uint64_t seed,
                         std::vector<std::unique_ptr<Source>>& sources);

}  // namespace afield

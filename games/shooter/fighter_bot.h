// The scenario source "fighter", which puts Errands, Legs, Evasion and Gunner together.
#pragma once

#include <cstdint>
#include <memory>

#include "afield/game.h"
#include "fighter_options.h"

namespace afield {

// A whole player, who explores, fetches items, fights and evades. It sees the scene, and emits the
// perfect poses of a head and a gun, and the gun's buttons and axes.
std::unique_ptr<Bot> MakeFighterBot(const FighterOptions& options, uint64_t seed);

}  // namespace afield

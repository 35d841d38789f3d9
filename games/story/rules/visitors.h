// The players: where they stand, and what their hands do.
#pragma once

#include <optional>

#include "state.h"

namespace afield::story {

// Follows the players' heads, steers those who have no position, and takes their grabs.
void ReceiveVisitors(const Play& play);

// The role that a player's grabs go by, if the button is on this one: itself if it is tracked, or
// else their head.
Role GripFor(const World& world, const Role& role);
// The prop that a grab would take.
std::optional<size_t> PropWithinGrasp(const StoryView& view, const Role& grip);
Pose PoseInGrip(const World& world, const Role& grip);

}  // namespace afield::story

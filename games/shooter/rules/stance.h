// Puts each player's entity and hit shapes where the tracked head says that the body is.
#pragma once

#include "match.h"

namespace afield::shooter {

void FollowPlayers(Match& match);
// Lifts the player's feet until a jump at this speed comes down again.
void NoteJump(Match& match, EntityId id, double speed_mps);
// Whether a head there is in a virtual wall, or is being put through one.
bool InWall(View view, const Stance& stance, Vec3 head_m);
// The point, raised out of the ground if need be: some trackers put their origin at the head.
Vec3 AboveGround(View view, Vec3 point_m);

}  // namespace afield::shooter

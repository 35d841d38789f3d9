// A whole body, guessed from the tracked head alone. Each player's entity and hit shapes are put
// where it is.
#pragma once

#include <array>

#include "afield/cast.h"
#include "match.h"

namespace afield::shooter {

// A head lies this far above the floor at the least.
inline constexpr double kLowestHeadM = 0.15;

struct Posture {
  double head_m = 1.7;  // Above the feet.
  double lean = 0;      // The sine of the head's roll. Positive raises the left ear.
  double tuck_m = 0;    // How far the feet are drawn up, in a jump.
  double scale = 1;
};

// The capsules in BodyPart's order, in a frame that is under the head and faces as it does.
//
// The trunk keeps its length. As the head comes down the knees bend, then the hips move back, and
// at last the legs stretch out behind. Rolling the head swings the hips the other way, which leaves
// them behind a corner that the head looks round.
std::array<HitCapsule, 3> BodyOf(const Posture& posture);

void FollowPlayers(Match& match);
// Lifts the player's feet until a jump at this speed comes down again.
void NoteJump(Match& match, EntityId id, double speed_mps);
// Whether a head there is in a virtual wall, or is being put through one.
bool InWall(View view, const Stance& stance, Vec3 head_m);
// The point, raised out of the ground if need be: some trackers put their origin at the head.
Vec3 AboveGround(View view, Vec3 point_m);

}  // namespace afield::shooter

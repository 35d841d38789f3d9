#pragma once

#include "harness/live/station.h"
#include "harness/match/match_guest.h"
#include "harness/match/spectator_options.h"

namespace afield {

// Plays a spectator that is ready as a node of a CAVE, in real time: until the match ends, the user
// stops it, or `clock` reads the deadline.
absl::Status PlayAsNode(Station& station, MatchGuest& guest, Transport& transport, Clock& clock,
                        const SpectatorOptions& options, Time deadline);

}  // namespace afield

// Doors, buttons, triggers and goals, and the signals between them.
#pragma once

#include <string>

#include "core/games/shooter/match.h"

namespace afield::shooter {

void SpawnMechanism(Match& match, size_t def);
void WorkMechanisms(Match& match);
// Fires every mechanism of that id, at the next tick after the delay. An empty id fires none.
void SendSignal(Match& match, const std::string& id, EntityId cause, Duration delay);
void ShootMechanism(Match& match, const Blow& blow);

// The door, where it is now, that meets an upright box about the point. None if there is none.
EntityId DoorAt(View view, Vec3 centre_m, Vec3 half_size_m);
// Whether a door stops a walker's stride. One who is already in a door may walk out of it.
bool DoorBars(View view, Vec3 feet_m, Vec3 to_m, const Walker& walker);

}  // namespace afield::shooter

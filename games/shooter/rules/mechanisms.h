// Doors, buttons, triggers and goals, and the signals between them.
#pragma once

#include <string>

#include "match.h"

namespace afield::shooter {

void SpawnMechanism(Match& match, size_t def);
void WorkMechanisms(Match& match);
// Fires every mechanism of that id, at the next tick after the delay. An empty id fires none.
void SendSignal(Match& match, const std::string& id, EntityId cause, Duration delay);
void ShootMechanism(Match& match, const Blow& blow);

}  // namespace afield::shooter

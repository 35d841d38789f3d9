// Turns the game's state into a Scene. It changes nothing.
#pragma once

#include "afield/scene.h"
#include "match.h"

namespace afield::shooter {

// Models, lines and points of interest.
void PresentWorld(View view, const Viewer& viewer, Scene& scene);
// What only the viewer gets: the HUD, the laser's spot and the gun's haptics.
void PresentPlayer(View view, const Viewer& viewer, Scene& scene);

}  // namespace afield::shooter

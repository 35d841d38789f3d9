// Textbook geometry, sharing no code with the game or the engine, to judge them by.
#pragma once

#include <optional>

#include "afield/cast.h"
#include "afield/level.h"

namespace afield::oracle {

// How far a ray goes before it enters the shape. `direction` is a unit vector, and the ray starts
// outside.
std::optional<double> RayToCapsule(Vec3 from_m, Vec3 direction, const HitCapsule& capsule);
// The box is not turned.
std::optional<double> RayToBox(Vec3 from_m, Vec3 direction, Vec3 centre_m, Vec3 size_m);

// How many of the level's solids enclose the point, by the solid angle that their faces cover.
double Enclosure(const Level& level, Vec3 point_m);
// The distance to the nearest face of the level.
double Clearance(const Level& level, Vec3 point_m);

}  // namespace afield::oracle

#pragma once

#include <optional>

#include "afield/cast.h"
#include "core/physics/dynamics_world.h"

namespace afield {

// As Physics::FirstHit.
std::optional<CastHit> CastThrough(const DynamicsWorld& world, std::optional<double> ground_m,
                                   const Cast& cast);

}  // namespace afield

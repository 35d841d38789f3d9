// Rays, sweeps and swings through the bodies and the level's geometry.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "afield/cast.h"
#include "core/physics/dynamics_world.h"
#include "core/physics/physics.h"

namespace afield {

bool CanMeet(const CastFilter& filter, EntityId ignore, const Body& body);

// As Physics::HitsAlong. `moving` has every body that is awake.
std::vector<SwingHit> SwingThrough(const DynamicsWorld& world, std::span<Body* const> moving,
                                   const Swing& swing, std::span<const SwingTarget> targets);

// As Physics::FirstHit.
std::optional<CastHit> CastThrough(const DynamicsWorld& world, std::optional<double> ground_m,
                                   const Cast& cast);

}  // namespace afield

// The faces around a set of points, for drawing a hull. Physics has its own.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "afield/math.h"

namespace afield::frontend {

// Three indices of points, anticlockwise from outside.
using HullFace = std::array<size_t, 3>;

// Empty if the points are all in one plane.
std::vector<HullFace> ConvexHullOf(std::span<const Vec3> points);

}  // namespace afield::frontend

#pragma once

#include <array>
#include <optional>

#include "afield/math.h"
#include "io/trace/lens.h"

namespace afield {

// The pose of a square that best explains the rays to its corners, which are tangents in the order
// bottom left, bottom right, top right, top left. Both frames are forward, left, up: the square's
// forward axis points into it. Nothing if no square in front of the camera looks like that.
//
// libapriltag has such a function, but knows no distortion, and Debian's build does not export the
// means to free its result.
std::optional<Pose> CameraFromSquare(const std::array<ImagePoint, 4>& rays, double side_m);

}  // namespace afield

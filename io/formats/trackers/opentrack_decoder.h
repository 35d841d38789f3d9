// What opentrack's output "UDP over network" sends.
#pragma once

#include <bitset>
#include <memory>
#include <string>

#include "io/formats/decoder.h"

namespace afield {

// In the order x, y, z, yaw, pitch, roll.
using OpentrackAxes = std::bitset<6>;

// The packets have no framing of their own, so each Feed takes exactly one datagram. Poses are in
// OpenGL's axes: x right, y up and z backward. A tracker that only rotates sends zeros for its
// position, so there are orientations alone until the first that is not zero.
std::unique_ptr<Decoder> MakeOpentrackDecoder(std::string origin, OpentrackAxes inverted = {});

}  // namespace afield

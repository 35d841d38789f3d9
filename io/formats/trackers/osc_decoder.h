// Open Sound Control, as the Virtual Motion Capture protocol (VMC) and opentrack use it.
#pragma once

#include <memory>
#include <string>

#include "io/formats/decoder.h"

namespace afield {

// Each Feed takes exactly one datagram. VMC's poses are in Unity's axes, on the channels
// "Hmd/SERIAL", "Con/SERIAL" and "Tra/SERIAL"; once a device has given its true scale ("/Local"),
// its other poses are dropped. The controllers' triggers are button 0 of the channels "right" and
// "left". opentrack's orientation is on "bridge", in the same axes. `why_empty` tells of the first
// other address.
std::unique_ptr<Decoder> MakeOscDecoder(std::string origin);

}  // namespace afield

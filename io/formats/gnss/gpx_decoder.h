// The tracks of a GPX 1.0 or 1.1 file.
#pragma once

#include <memory>
#include <string>

#include "io/formats/decoder.h"

namespace afield {

// Every track point is a GnssFix, in the order of the file. Waypoints and routes are plans, not
// recordings, and are left out.
std::unique_ptr<Decoder> MakeGpxDecoder(std::string origin);

}  // namespace afield

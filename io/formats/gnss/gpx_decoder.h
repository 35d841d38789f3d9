// The tracks of a GPX 1.0 or 1.1 file, and of Garmin's Training Center XML (TCX), which has the
// same points under other names.
#pragma once

#include <memory>
#include <string>

#include "io/formats/decoder.h"

namespace afield {

// Every track point is a GnssFix, in the order of the file. Waypoints and routes are plans, not
// recordings, and are left out.
std::unique_ptr<Decoder> MakeGpxDecoder(std::string origin);
// The same for TCX, where a point with no position is a fix of FixKind::kNone.
std::unique_ptr<Decoder> MakeTcxDecoder(std::string origin);

}  // namespace afield

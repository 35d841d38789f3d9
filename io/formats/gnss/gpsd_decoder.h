// The JSON that gpsd sends to its clients, and that `gpspipe -w` saves.
#pragma once

#include <memory>
#include <string>

#include "io/formats/decoder.h"

namespace afield {

// Each receiver is a channel. gpsd reports an epoch again as it learns more, so its TPV, SKY and
// GST reports are gathered into one GnssFix, which is given out when the next begins, or on Flush.
std::unique_ptr<Decoder> MakeGpsdDecoder(std::string origin);

// The same for a connection, which is flushed often. A fix has the newest SKY's satellites, and a
// LinkStatus tells of a receiver that is missing. One with no device's name is of them all.
// `expects_more` tells whether a fix that is held is the first, or has had fewer reports than the
// one before it.
std::unique_ptr<Decoder> MakeLiveGpsdDecoder(std::string origin, bool& expects_more);

}  // namespace afield

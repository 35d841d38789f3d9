// The JSON that gpsd sends to its clients, and that `gpspipe -w` saves.
#pragma once

#include <memory>
#include <string>

#include "io/formats/decoder.h"

namespace afield {

// Each receiver is a channel. gpsd reports an epoch again as it learns more, so its TPV, SKY and
// GST reports are gathered into one GnssFix, which is given out when the next begins, or on Flush.
std::unique_ptr<Decoder> MakeGpsdDecoder(std::string origin);

}  // namespace afield

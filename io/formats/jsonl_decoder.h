// JSON Lines, as `afield export` writes samples and poses.
#pragma once

#include <memory>
#include <string>

#include "io/formats/decoder.h"

namespace afield {

// Each role is a channel. A line with no role is the head's, one with no kind is a pose, and one
// with no t_s has no time.
std::unique_ptr<Decoder> MakeJsonlDecoder(std::string origin);

}  // namespace afield

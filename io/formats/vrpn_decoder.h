// VRPN: a log file, or the bytes that a server sends over TCP.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/formats/decoder.h"

namespace afield {

inline constexpr std::string_view kVrpnCookie = "vrpn: ver. ";

// Gives poses, button edges and axes. A device's buttons, axes and first sensor are the channel
// "Wand0", and its other sensors "Wand0/1" and so on. A message stamped zero takes the time of the
// one before it.
std::unique_ptr<Decoder> MakeVrpnDecoder(std::string origin);

}  // namespace afield

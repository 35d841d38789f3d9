// u-blox's binary protocol, as u-center and data loggers save it: the receiver's own solutions,
// among any other bytes.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/formats/decoder.h"

namespace afield {

// Whether the bytes hold a UBX message with a right checksum.
bool HasUbxMessage(std::string_view bytes);

// Gathers the NAV messages of each epoch into one GnssFix: PVT, or an older receiver's SOL, STATUS,
// POSLLH, POSECEF, VELNED and times. HPPOSLLH and HPPOSECEF add their digits, and DOP its HDOP.
std::unique_ptr<Decoder> MakeUbxDecoder(std::string origin);

}  // namespace afield

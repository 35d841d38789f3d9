// Makes a Decoder of a format that a user's program adds (afield/format.h).
#pragma once

#include <memory>
#include <string>

#include "afield/format.h"
#include "io/formats/decoder.h"

namespace afield {

// `format` must have one of its two decoders.
std::unique_ptr<Decoder> MakeProgramDecoder(std::string origin, const FileFormat& format);

}  // namespace afield

// The Flexible and Interoperable Data Transfer (FIT) files of sports watches and bike computers.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/formats/decoder.h"

namespace afield {

bool BeginsAsFit(std::string_view bytes);

// Every record message is a GnssFix. Files may follow one another. A wrong CRC is an error, since
// nothing else shows which value is damaged.
std::unique_ptr<Decoder> MakeFitDecoder(std::string origin);

}  // namespace afield

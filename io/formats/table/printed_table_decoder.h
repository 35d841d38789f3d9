// A table that a device prints as it goes, such as a microcontroller's IMU readings.
#pragma once

#include <memory>
#include <string>

#include "io/formats/decoder.h"
#include "io/formats/table/table_decoder.h"

namespace afield {

// The table decoder, for input that may be joined anywhere, has messages among its rows, and need
// have no time. It starts after a few rows, and drops those of an unusual width, which have lost
// bytes. Until it can start, `why_empty` says why not.
//
// `header` is the last header seen, and outlives the decoder: a device prints it only as it boots.
std::unique_ptr<Decoder> MakePrintedTableDecoder(std::string origin, TableOptions options,
                                                 std::string& header);

}  // namespace afield

// RTKLIB's solutions: the .pos files of RTKPOST, RTKNAVI and rnx2rtkp, the $POS lines of their
// .stat files, and the .LLH, .XYZ and .ENU files of receivers that are built on it.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/formats/decoder.h"

namespace afield {

// Whether the start of a file names RTKLIB's columns or, with no header, has its rows.
bool LooksLikeRtklib(std::string_view text);

// Every row is a GnssFix, on the timescale that the report gives. Positions may be in degrees,
// degrees with minutes and seconds, ECEF, or a baseline from the header's "ref pos". Times may be
// dates or GPS weeks, in GPST, UTC or JST.
std::unique_ptr<Decoder> MakeRtklibDecoder(std::string origin);

}  // namespace afield

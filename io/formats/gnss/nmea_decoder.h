// NMEA 0183 from a GNSS receiver.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/formats/decoder.h"

namespace afield {

struct NmeaOptions {
  bool require_checksum = true;
  // Dates the fixes that come before the receiver's first date. It is within 12 hours of them.
  std::optional<Time> start_utc{};
  // Gives a fix out as soon as its epoch has every kind of sentence that the last two both had.
  // Epochs on a whole second are compared only with each other. Headings are given out at once,
  // with no time.
  bool prompt = false;
};

// Gathers each epoch's GGA, RMC, GLL, GNS, GSA, GST and VTG into one GnssFix, which is given out
// when the next epoch begins, or on Flush. An epoch with no position has FixKind::kNone and no
// time. HDT and THS become OrientationSamples.
std::unique_ptr<Decoder> MakeNmeaDecoder(std::string origin, const NmeaOptions& options = {});

}  // namespace afield

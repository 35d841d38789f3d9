// How readers, replay and recovery say what is wrong with a trace, and what part of the run it
// cost.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "afield/time.h"

namespace afield {

// Something that is wrong with a trace.
struct TraceLoss {
  enum class Kind : uint8_t {
    kNeverClosed,  // The file ends between records: its writer was killed, or is still at work.
    kCut,          // It ends inside a record, or before its index is complete.
    kDamaged,      // Bytes fail their CRC, or are not MCAP records.
    kBadRecord,    // A message is malformed, out of order or out of range.
    kMissing,      // Records have been taken out.
  };
  // The part of the run whose records are gone.
  struct Span {
    Time from{};
    std::optional<Time> to{};  // Missing if nothing later is left.
  };

  Kind kind = Kind::kDamaged;
  uint64_t begin_byte = 0;
  uint64_t end_byte = 0;       // One past the last.
  std::optional<Span> span{};  // Missing if only an index or a spare copy is affected.
  std::string cause{};

  // "never_closed", "cut", "damaged", "bad_record" or "missing".
  std::string_view KindName() const;
  // "bytes 4100 to 5230: a chunk fails its CRC; the run is lost from 3 s to 4 s". It has no path,
  // remedy or full stop.
  std::string ToString() const;
};

}  // namespace afield

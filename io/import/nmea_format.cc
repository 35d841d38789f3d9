// A log of NMEA sentences, whose start shows whether it has checksums, and on what day it begins.
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/gnss/nmea_decoder.h"
#include "io/formats/gnss/nmea_sentence.h"
#include "io/formats/gnss/ubx_decoder.h"
#include "io/formats/words.h"
#include "io/import/import_format.h"

namespace afield {
namespace {

// Of the sentences that give a position, in the start of a file.
struct NmeaCensus {
  explicit NmeaCensus(std::string_view text) {
    NmeaFramer framer;
    while (const std::optional<NmeaFrame> frame = framer.Next(text)) {
      const bool is_good = frame->check == NmeaFrame::Check::kGood;
      if (!IsAmong(frame->type(), "GGA RMC GLL GNS")) {
        others += is_good ? 1 : 0;
      } else {
        ++(is_good ? checked : frame->check == NmeaFrame::Check::kMissing ? unchecked : damaged);
      }
    }
  }

  int checked = 0;
  int unchecked = 0;
  int damaged = 0;
  int others = 0;  // Good sentences of any other type.
};

bool IsNmea(const Probe& probe) {
  const NmeaCensus census(probe.text);
  // gpsd can echo a few sentences among its reports, which are then the better source.
  if (census.checked == 0 && probe.text.find("\"TPV\"") != std::string::npos) return false;
  // A u-blox receiver sends its notices as sentences, even when its fixes are binary.
  if (census.checked == 0 && HasUbxMessage(probe.bytes)) return false;
  return census.checked + census.unchecked + census.damaged + census.others > 0 ||
         probe.text.find("!AIVDM,") != std::string::npos;
}

// The date of the first fix, which the receiver may give only with a later one.
std::optional<Time> FirstFixUtc(std::string_view text, const NmeaOptions& options) {
  const std::unique_ptr<Decoder> decoder = MakeNmeaDecoder("", options);
  std::optional<Time> first;
  Readings readings;
  for (bool more = true; more; readings.clear()) {
    const std::string_view piece = text.substr(0, 4096);
    text.remove_prefix(piece.size());
    more = !piece.empty();
    (more ? decoder->Feed(piece, readings) : decoder->Finish(readings)).IgnoreError();
    for (const Reading& reading : readings) {
      const GnssFix* fix = std::get_if<GnssFix>(&reading.payload);
      if (fix == nullptr || !reading.time) continue;
      const Time start = first.value_or(*reading.time);
      first = start;
      if (fix->utc_ns) return Time{*fix->utc_ns} - (*reading.time - start);
    }
  }
  return std::nullopt;
}

absl::StatusOr<OpenedInput> OpenNmea(const Probe& probe, const FileSettings& /*settings*/) {
  OpenedInput input{.order = TimeOrder::kAsReceived, .is_geographic = true};
  const NmeaCensus census(probe.text);
  NmeaOptions options{.require_checksum = census.checked > 0 || census.unchecked <= census.damaged};
  options.start_utc = FirstFixUtc(probe.text, options);
  if (!options.require_checksum) {
    input.warnings.push_back(
        Cat(probe.path, ": its sentences have no checksums, so damage would go unnoticed."));
  }
  AFIELD_ASSIGN_OR_RETURN(InputPart part,
                          DecodedFile(probe.path, Encoding::kText, [path = probe.path, options] {
                            return MakeNmeaDecoder(path, options);
                          }));
  input.parts.push_back(std::move(part));
  return input;
}

}  // namespace

constinit const ImportFormat kNmeaFormat{"nmea", IsNmea, OpenNmea};

}  // namespace afield

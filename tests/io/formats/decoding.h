// Running a decoder over text, and making NMEA sentences.
#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/calendar.h"
#include "io/formats/decoder.h"

namespace afield {

// Adds the $, the checksum and the line's end.
inline std::string Sentence(std::string_view body) {
  unsigned sum = 0;
  for (const char c : body) sum ^= static_cast<unsigned char>(c);
  constexpr std::string_view kHex = "0123456789ABCDEF";
  return "$" + std::string(body) + "*" + kHex[sum >> 4] + kHex[sum & 15] + "\r\n";
}

inline std::string Gga(const std::string& time, const std::string& quality = "1") {
  return Sentence("GPGGA," + time + ",1000.0000,N,02000.0000,E," + quality +
                  ",06,1.3,50.0,M,10.0,M,,");
}

inline std::string Rmc(const std::string& time, const std::string& date,
                       const std::string& status = "A") {
  return Sentence("GPRMC," + time + "," + status + ",1000.0000,N,02000.0000,E,0.0,," + date + ",,");
}

inline std::string UtcOf(const GnssFix& fix) {
  return fix.utc_ns ? FormatUtc({*fix.utc_ns}) : "undated";
}

struct Decoded {
  template <typename T>
  std::vector<T> All() const {
    std::vector<T> found;
    for (const Reading& reading : readings) {
      if (const T* payload = std::get_if<T>(&reading.payload)) found.push_back(*payload);
    }
    return found;
  }
  std::vector<std::string> Dates() const {
    std::vector<std::string> dates;
    for (const GnssFix& fix : All<GnssFix>()) {
      if (fix.kind != FixKind::kNone) dates.push_back(UtcOf(fix));
    }
    return dates;
  }
  std::vector<int64_t> TimesNs() const {
    std::vector<int64_t> times;
    times.reserve(readings.size());
    for (const Reading& reading : readings) times.push_back(reading.time.value_or(Time{-1}).ns);
    return times;
  }

  Readings readings;
  DecodeReport report{};
  absl::Status status{};
};

inline bool operator==(const Reading& a, const Reading& b) {
  return a.channel == b.channel && a.time == b.time && a.payload == b.payload;
}

inline Decoded Decode(const std::unique_ptr<Decoder>& decoder, std::string_view bytes,
                      size_t piece_size = std::string_view::npos) {
  Decoded decoded;
  while (!bytes.empty() && decoded.status.ok()) {
    const std::string_view piece = bytes.substr(0, piece_size);
    bytes.remove_prefix(piece.size());
    decoded.status = decoder->Feed(piece, decoded.readings);
  }
  if (decoded.status.ok()) decoded.status = decoder->Finish(decoded.readings);
  decoded.report = decoder->report();
  return decoded;
}

}  // namespace afield

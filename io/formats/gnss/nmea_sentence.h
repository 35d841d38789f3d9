// Finding NMEA 0183 sentences among other bytes, and reading their fields.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "afield/geodesy.h"
#include "afield/time.h"

namespace afield {

struct NmeaFrame {
  enum class Check : uint8_t { kGood, kWrong, kMissing, kCutShort };

  std::string_view body;  // Between the $ and the *.
  Check check = Check::kGood;
  int64_t line = 0;

  // "GGA", whoever the talker is. Empty for a maker's own sentence.
  std::string_view type() const { return body[0] == 'P' ? "" : body.substr(2, 3); }
};

// Restarts at every $, so that binary packets and lost bytes cost only the sentence that they hit.
// Lines that begin with # are comments.
class NmeaFramer {
 public:
  // Consumes `bytes` up to the end of the next sentence. The frame lasts until the next call.
  std::optional<NmeaFrame> Next(std::string_view& bytes);

 private:
  enum class State : uint8_t { kLineStart, kBetween, kComment, kBody, kChecksum };

  void Pass(char c);
  std::optional<NmeaFrame> Close(NmeaFrame::Check check);

  State state_ = State::kLineStart;
  std::array<char, 256> body_{};
  size_t size_ = 0;
  unsigned sum_ = 0;
  int checksum_digits_ = 0;
  int64_t line_ = 1;
};

// Fields count from 1, after the address. One that is missing, empty or malformed is unknown.
class NmeaFields {
 public:
  explicit NmeaFields(std::string_view body);

  size_t count() const { return size_ - 1; }
  std::string_view Text(size_t field) const { return field < size_ ? fields_[field] : ""; }
  // Zero if unknown.
  char Letter(size_t field) const { return Text(field).empty() ? '\0' : Text(field).front(); }
  std::optional<double> Number(size_t field) const;
  std::optional<int> Integer(size_t field) const;
  // From hhmmss, with any fraction.
  std::optional<Duration> TimeOfDay(size_t field) const;
  // From ddmmyy, between 1980 and 2079.
  std::optional<Time> Midnight(size_t field) const;
  // From the four fields of a latitude and a longitude.
  std::optional<Geodetic> Position(size_t first_field) const;

 private:
  std::optional<double> Angle(size_t field, std::string_view hemispheres, double limit_deg) const;

  std::array<std::string_view, 32> fields_{};
  size_t size_ = 0;
};

}  // namespace afield

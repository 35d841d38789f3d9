#include "io/formats/gnss/nmea_sentence.h"

#include <algorithm>
#include <cmath>

#include "io/formats/calendar.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {
namespace {

int HexValue(char c) {
  if (IsDigit(c)) return c - '0';
  const int lower = c | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool IsBodyByte(char c) { return c >= ' ' && c <= '~' && c != '$' && c != '*'; }

// The value of two digits, or -1.
int PairAt(std::string_view text, size_t i) {
  return IsDigit(text[i]) && IsDigit(text[i + 1]) ? (text[i] - '0') * 10 + text[i + 1] - '0' : -1;
}

}  // namespace

std::optional<NmeaFrame> NmeaFramer::Next(std::string_view& bytes) {
  using Check = NmeaFrame::Check;
  while (!bytes.empty()) {
    std::optional<NmeaFrame> frame;
    if (state_ == State::kBody) {
      const size_t room = std::min(bytes.size(), body_.size() - size_);
      size_t length = 0;
      unsigned sum = sum_;
      for (; length < room && IsBodyByte(bytes[length]); ++length) {
        sum ^= static_cast<unsigned char>(bytes[length]);
      }
      std::copy_n(bytes.data(), length, body_.data() + size_);
      sum_ = sum;
      size_ += length;
      bytes.remove_prefix(length);
      if (bytes.empty()) break;
      if (bytes.front() == '*') {
        bytes.remove_prefix(1);
        state_ = State::kChecksum;
        continue;
      }
      const bool at_line_end = bytes.front() == '\r' || bytes.front() == '\n';
      frame = Close(at_line_end ? Check::kMissing : Check::kCutShort);
    } else if (state_ != State::kChecksum) {
      Pass(bytes.front());
      bytes.remove_prefix(1);
    } else if (const int digit = HexValue(bytes.front()); digit < 0) {
      frame = Close(Check::kCutShort);
    } else {
      bytes.remove_prefix(1);
      sum_ ^= static_cast<unsigned>(digit) << (checksum_digits_ == 0 ? 4 : 0);
      if (++checksum_digits_ == 2) frame = Close(sum_ == 0 ? Check::kGood : Check::kWrong);
    }
    if (frame) return frame;
  }
  return std::nullopt;
}

// Takes a byte that is outside any sentence.
void NmeaFramer::Pass(char c) {
  if (c == '\n' || c == '\r') {
    line_ += c == '\n' ? 1 : 0;
    state_ = State::kLineStart;
  } else if (state_ == State::kComment) {
    // A # that a binary packet happens to hold must not hide the sentence after the packet.
    if (static_cast<unsigned char>(c) < ' ' && c != '\t') state_ = State::kBetween;
  } else if (c == '$') {
    state_ = State::kBody;
    size_ = 0;
    sum_ = 0;
    checksum_digits_ = 0;
  } else {
    state_ = c == '#' && state_ == State::kLineStart ? State::kComment : State::kBetween;
  }
}

// Fails for what only began with a $ by chance.
std::optional<NmeaFrame> NmeaFramer::Close(NmeaFrame::Check check) {
  state_ = State::kBetween;
  const std::string_view body(body_.data(), size_);
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  if (size_ < 6 || body[5] != ',' || !std::all_of(body.begin(), body.begin() + 5, is_capital)) {
    return std::nullopt;
  }
  return NmeaFrame{body, check, line_};
}

NmeaFields::NmeaFields(std::string_view body) {
  size_t start = 0;
  for (size_t i = 0; i <= body.size() && size_ < fields_.size(); ++i) {
    if (i < body.size() && body[i] != ',') continue;
    fields_[size_++] = Trimmed(body.substr(start, i - start));
    start = i + 1;
  }
}

std::optional<double> NmeaFields::Number(size_t field) const { return ParseFinite(Text(field)); }

std::optional<int> NmeaFields::Integer(size_t field) const {
  const std::optional<double> number = Number(field);
  if (!number || std::abs(*number) > 1e6) return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<Duration> NmeaFields::TimeOfDay(size_t field) const {
  const std::string_view text = Text(field);
  if (std::min(text.find('.'), text.size()) != 6) return std::nullopt;
  const int hour = PairAt(text, 0);
  const int minute = PairAt(text, 2);
  const std::optional<int64_t> ns = ParseScaled(text.substr(4), 9);
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || !ns || *ns < 0 ||
      *ns >= 61 * kNanosecondsPerSecond) {
    return std::nullopt;
  }
  return Seconds(hour * 3600 + minute * 60) + Duration{*ns};
}

std::optional<Time> NmeaFields::Midnight(size_t field) const {
  const std::string_view text = Text(field);
  const int year = text.size() == 6 ? PairAt(text, 4) : -1;
  if (year < 0) return std::nullopt;
  return MidnightOf(year + (year >= 80 ? 1900 : 2000), PairAt(text, 2), PairAt(text, 0));
}

std::optional<Geodetic> NmeaFields::Position(size_t first_field) const {
  const std::optional<double> lat_deg = Angle(first_field, "NS", 90);
  const std::optional<double> lon_deg = Angle(first_field + 2, "EW", 180);
  if (!lat_deg || !lon_deg) return std::nullopt;
  return Geodetic{*lat_deg, *lon_deg};
}

std::optional<double> NmeaFields::Angle(size_t field, std::string_view hemispheres,
                                        double limit_deg) const {
  const std::optional<double> packed = Number(field);
  const size_t side = hemispheres.find(Letter(field + 1));
  if (!packed || *packed < 0 || side == std::string_view::npos) return std::nullopt;
  const double whole_deg = std::floor(*packed / 100);
  const double minutes = *packed - whole_deg * 100;
  const double degrees = whole_deg + minutes / 60;
  if (minutes >= 60 || degrees > limit_deg) return std::nullopt;
  return side == 0 ? degrees : -degrees;
}

}  // namespace afield

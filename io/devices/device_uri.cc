#include "io/devices/device_uri.h"

#include <algorithm>
#include <cmath>

#include "core/base/number_text.h"
#include "core/base/status_macros.h"
#include "io/formats/decoder.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr size_t kLongestUri = 4096;

// A percent sign that begins no escape stands for itself.
std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    const uint8_t byte = ParseAs<uint8_t>(text.substr(i + 1, 2), 16).value_or(0);
    if (text[i] == '%' && i + 2 < text.size() && byte != 0) {
      decoded += static_cast<char>(byte);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

bool IsSchemeName(std::string_view name) {
  return !name.empty() && !IsDigit(name.front()) &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-_") == name.npos;
}

absl::Status NotAUri(std::string_view text) {
  std::string remedy = "Write one like gpsd://127.0.0.1:2947; `afield doctor --help` lists them.";
  if (const size_t at = text.find('@'); at != text.npos) {
    std::string_view server = text.substr(at + 1);
    if (const size_t slashes = server.find("//"); slashes != text.npos) {
      server.remove_prefix(slashes + 2);
    }
    remedy = Cat("For VRPN, write vrpn://", server, "/", text.substr(0, at), ".");
  } else if (text.starts_with("/dev/")) {
    remedy = Cat("Say what it speaks, as in nmea://", text, " or imu://", text, ".");
  } else if (text.find(':') == text.npos && text.find_first_of("./") != text.npos) {
    remedy = Cat("To play a log, write file://", text, ".");
  }
  return BadInput(Excerpt(text), " is not a device's URI. ", remedy);
}

absl::Status ParseAuthority(std::string_view authority, DeviceUri& uri) {
  size_t colon = authority.find(':');
  if (authority.starts_with('[')) {
    const size_t close = authority.find(']');
    colon = close + 1;
    if (close == authority.npos || (colon < authority.size() && authority[colon] != ':')) {
      return uri.Mistake("the brackets do not hold the whole host. Write it like [::1]:2947.");
    }
    uri.host = PercentDecoded(authority.substr(1, close - 1));
  } else {
    uri.host = PercentDecoded(authority.substr(0, colon));
  }
  if (colon >= authority.size()) return absl::OkStatus();
  const std::string_view digits = authority.substr(colon + 1);
  const uint16_t port = ParseAs<uint16_t>(digits).value_or(0);
  if (port == 0) {
    return uri.Mistake(
        Excerpt(digits), " is not a port. Give a number from 1 to 65535",
        digits.find(':') != digits.npos ? ", and an IPv6 address in brackets." : ".");
  }
  uri.port = port;
  return absl::OkStatus();
}

absl::Status ParseQuery(std::string_view query, DeviceUri& uri) {
  for (const std::string& item : SplitList(query, '&')) {
    const size_t equals = item.find('=');
    std::string name = Lowered(item.substr(0, equals));
    std::replace(name.begin(), name.end(), '-', '_');
    if (equals == item.npos || equals + 1 == item.size()) {
      return uri.Mistake(Excerpt(item), " has no value. Write NAME=VALUE, with & between them.");
    }
    if (item.find('?') != item.npos) {
      return uri.Mistake("it has a second \"?\". Join parameters with &, and quote the URI.");
    }
    if (uri.Find(name) != nullptr) return uri.Mistake("it gives ", name, " twice. Keep one.");
    uri.parameters.emplace_back(name, PercentDecoded(std::string_view(item).substr(equals + 1)));
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<std::string> SplitList(std::string_view list, char separator) {
  std::vector<std::string> pieces;
  while (!list.empty()) {
    const size_t end = std::min(list.find(separator), list.size());
    const std::string_view piece = Trimmed(list.substr(0, end));
    if (!piece.empty()) pieces.emplace_back(piece);
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return pieces;
}

absl::StatusOr<DeviceUri> DeviceUri::Parse(std::string_view argument) {
  if (argument.size() > kLongestUri) {
    return BadInput(Excerpt(argument), " is longer than ", kLongestUri, " bytes, so it is no URI.");
  }
  std::string_view rest = Trimmed(argument);
  DeviceUri uri;
  if (const size_t equals = rest.find('='); equals < rest.find_first_of(":?")) {
    AFIELD_ASSIGN_OR_RETURN(uri.role, Role::Parse(Trimmed(rest.substr(0, equals))));
    rest = Trimmed(rest.substr(equals + 1));
  }
  uri.text = rest;
  const size_t colon = rest.find(':');
  uri.scheme = Lowered(rest.substr(0, colon));
  if (colon == rest.npos || !IsSchemeName(uri.scheme)) return NotAUri(rest);
  rest.remove_prefix(colon + 1);

  if (const size_t question = rest.find('?'); question != rest.npos) {
    AFIELD_RETURN_IF_ERROR(ParseQuery(rest.substr(question + 1), uri));
    rest = rest.substr(0, question);
  }
  if (rest.starts_with("//")) {
    const size_t slash = std::min(rest.find('/', 2), rest.size());
    AFIELD_RETURN_IF_ERROR(ParseAuthority(rest.substr(2, slash - 2), uri));
    rest.remove_prefix(slash);
  }
  uri.path = PercentDecoded(rest);
  return uri;
}

absl::Status DeviceUri::CheckParameters(std::string_view known) const {
  for (const auto& [name, value] : parameters) {
    if (IsAmong(name, known)) continue;
    return Mistake(scheme, " has no parameter ", Excerpt(name), ". ",
                   SuggestName(name, SplitList(known, ' ')));
  }
  return absl::OkStatus();
}

const std::string* DeviceUri::Find(std::string_view parameter) const {
  for (const auto& [name, value] : parameters) {
    if (name == parameter) return &value;
  }
  return nullptr;
}

std::string DeviceUri::TextOr(std::string_view parameter, std::string_view fallback) const {
  const std::string* value = Find(parameter);
  return value != nullptr ? *value : std::string(fallback);
}

absl::StatusOr<double> DeviceUri::NumberOr(std::string_view parameter, double fallback,
                                           Range range) const {
  const std::string* value = Find(parameter);
  if (value == nullptr) return fallback;
  const std::optional<double> number = ParseFinite(Trimmed(*value));
  if (number && *number >= range.min && *number <= range.max) return *number;
  return Mistake(parameter, " is ", Excerpt(*value), ". Give a number from ", range.min, " to ",
                 range.max, ".");
}

absl::StatusOr<int> DeviceUri::IntegerOr(std::string_view parameter, int fallback,
                                         Range range) const {
  const absl::StatusOr<double> number = NumberOr(parameter, fallback, range);
  if (number.ok() && *number == std::floor(*number)) return static_cast<int>(*number);
  return Mistake(parameter, " is ", Excerpt(TextOr(parameter, "")), ". Give a whole number from ",
                 static_cast<int>(range.min), " to ", static_cast<int>(range.max), ".");
}

absl::StatusOr<bool> DeviceUri::FlagOr(std::string_view parameter, bool fallback) const {
  const std::string* value = Find(parameter);
  if (value == nullptr) return fallback;
  if (IsAmong(Lowered(*value), "true yes on 1")) return true;
  if (IsAmong(Lowered(*value), "false no off 0")) return false;
  return Mistake(parameter, " is ", Excerpt(*value), ". Give true or false.");
}

absl::StatusOr<std::string> DeviceUri::Choice(std::string_view parameter,
                                              std::string_view choices) const {
  const std::string* value = Find(parameter);
  if (value == nullptr) return std::string();
  std::string choice = Lowered(Trimmed(*value));
  if (IsAmong(choice, choices)) return choice;
  return Mistake(parameter, " cannot be ", Excerpt(*value), ". ",
                 SuggestName(choice, SplitList(choices, ' ')));
}

}  // namespace afield

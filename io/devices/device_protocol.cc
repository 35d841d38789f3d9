#include "io/devices/device_protocol.h"

#include "absl/strings/str_replace.h"
#include "io/formats/words.h"

namespace afield {

std::string InUriTerms(std::string_view message) {
  std::string text(message.starts_with(": ") ? message.substr(2) : message);
  if (text.size() > 1 && text[0] == ':' && IsDigit(text[1])) text.replace(0, 1, "line ");
  return absl::StrReplaceAll(text, {{" --max-gap sets that length.", ""},
                                    {"--axes ", "?axes="},
                                    {"--axes", "?axes="},
                                    {"--body-axes ", "?body_axes="},
                                    {"--units ", "?units="},
                                    {"--columns '", "'?columns="},
                                    {"--columns OLD", "?columns=OLD"},
                                    {"--columns", "?columns="},
                                    {"--format", "?format="},
                                    {"--quat-order ", "?quat_order="},
                                    {"--rate", "?rate_hz="},
                                    {"--time-unit ", "?time_unit="},
                                    {"--time-unit", "?time_unit="}});
}

std::string FirstFault(const DecodeReport& report) {
  if (report.first_skips.empty()) return "";
  return Cat(" The first fault is at ", InUriTerms(report.first_skips.front()), ".");
}

}  // namespace afield

#include "io/formats/decoder.h"

#include "afield/text.h"
#include "afield/utf8.h"

namespace afield {

std::string DecodeReport::Where(int64_t place) const {
  return place_name.empty() ? Cat(origin, ":", place) : Cat(origin, ": ", place_name, " ", place);
}

void DecodeReport::Skip(int64_t place, std::string_view cause) {
  ++skipped;
  if (first_skips.size() < kMaxMessages) first_skips.push_back(Cat(Where(place), ": ", cause));
}

std::optional<uint32_t> DecodeReport::ChannelFor(std::string_view device, int64_t place) {
  for (uint32_t i = 0; i < channels.size(); ++i) {
    if (channels[i].device == device) return i;
  }
  if (channels.size() == kMaxChannels) {
    Skip(place, Cat("there are more than ", kMaxChannels, " devices"));
    return std::nullopt;
  }
  channels.push_back({.device = std::string(device)});
  return static_cast<uint32_t>(channels.size() - 1);
}

std::string Excerpt(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string quoted = "\"";
  for (const char c : ClipUtf8(text, kLongest)) {
    quoted += static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? '?' : c;
  }
  return quoted + (text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace afield

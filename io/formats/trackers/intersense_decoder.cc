#include "io/formats/trackers/intersense_decoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "afield/text.h"
#include "io/formats/aligned_reader.h"

namespace afield {
namespace {

constexpr size_t kStationPacketSize = 44;
constexpr uint8_t kStationData = 1;
constexpr int kMostStations = 32;

class IntersenseDecoder final : public Decoder {
 public:
  IntersenseDecoder(std::string origin, bool heeds_quality)
      : Decoder({.origin = std::move(origin),
                 .place_name = "byte",
                 .format = "intersense",
                 .description = "InterSense packets"}),
        heeds_quality_(heeds_quality) {}

  absl::Status Feed(std::string_view bytes, Readings& out) override {
    pending_ += bytes;
    std::string_view rest = pending_;
    while (rest.size() >= kStationPacketSize) {
      const bool sound = TakePacket(rest.substr(0, kStationPacketSize), out);
      if (std::exchange(in_step_, sound) && !sound) {
        report_.Skip(byte_, "a packet has a wrong start, checksum or value");
      }
      const size_t step = sound ? kStationPacketSize : 1;
      rest.remove_prefix(step);
      byte_ += static_cast<int64_t>(step);
    }
    pending_.erase(0, pending_.size() - rest.size());
    return absl::OkStatus();
  }

  absl::Status Finish(Readings& /*out*/) override {
    if (!pending_.empty()) report_.Skip(byte_, "the last packet is cut short");
    return absl::OkStatus();
  }

 private:
  struct Station {
    WandState wand{};
    bool lost = false;
  };

  // One false start in 256 passes the checksum, so the values must make sense too.
  bool TakePacket(std::string_view packet, Readings& out) {
    const auto at = [packet](size_t i) { return static_cast<uint8_t>(packet[i]); };
    if (at(0) != 0xFF ||
        static_cast<uint8_t>(std::accumulate(packet.begin() + 4, packet.end(), 0)) != at(3)) {
      return false;
    }
    if (at(1) != kStationData) return in_step_;
    AlignedReader reader(packet.substr(16), std::endian::little);
    const Vec3 angles_deg{reader.Read<float>(), reader.Read<float>(), reader.Read<float>()};
    const Vec3 position_m{reader.Read<float>(), reader.Read<float>(), reader.Read<float>()};
    const double time_s = reader.Read<float>();
    const bool plausible = Length(angles_deg) < 720 && Length(position_m) < 1e4 && time_s >= 0 &&
                           std::isfinite(time_s) && at(5) >= 1 && at(5) <= kMostStations;
    if (!plausible) return false;

    Reading reading{.place = byte_};
    reading.channel = report_.ChannelFor(Cat(int{at(5)}), byte_).value_or(0);
    if (time_s > 0) reading.time = Time{} + Seconds(time_s);
    stations_.resize(report_.channels.size());
    Station& station = stations_[reading.channel];
    const bool lost = heeds_quality_ && at(6) == 0;
    if (!lost) {
      reading.payload = PoseSample{position_m, RotationOfStation(angles_deg)};
      out.push_back(reading);
    } else if (!station.lost) {
      reading.payload = LinkStatus{
          true,
          "the station's tracking quality is 0, so it has lost sight of its emitters. If its "
          "firmware is older than 4.13, add quality=false to the URI."};
      out.push_back(reading);
    }
    station.lost = lost;
    station.wand.SetButtons(at(7), reading, out);
    station.wand.SetStick(at(8), at(9), reading, out);
    return true;
  }

  const bool heeds_quality_;
  std::string pending_;
  int64_t byte_ = 0;  // Of the first that is pending.
  bool in_step_ = true;
  std::vector<Station> stations_;  // By channel.
};

}  // namespace

std::unique_ptr<Decoder> MakeIntersenseDecoder(std::string origin, bool heeds_quality) {
  return std::make_unique<IntersenseDecoder>(std::move(origin), heeds_quality);
}

Quat RotationOfStation(Vec3 angles_deg) {
  return Quat::FromAxisAngle({0, 0, 1}, Radians(angles_deg.x)) *
         Quat::FromAxisAngle({0, 1, 0}, Radians(angles_deg.y)) *
         Quat::FromAxisAngle({1, 0, 0}, Radians(angles_deg.z));
}

void WandState::SetButtons(unsigned bits, const Reading& like, Readings& out) {
  const unsigned changed = std::exchange(buttons_, bits) ^ bits;
  for (uint32_t button = 0; button < 8; ++button) {
    if ((changed >> button & 1) == 0) continue;
    out.push_back(
        {like.channel, like.time, ButtonEdge{button, (bits >> button & 1) != 0}, like.place});
  }
}

void WandState::SetStick(int right, int forward, const Reading& like, Readings& out) {
  if (right == right_ && forward == forward_) return;
  right_ = right;
  forward_ = forward;
  const auto scaled = [](int value) { return (value - 127) / 128.0; };
  out.push_back(
      {like.channel, like.time, AxesSample{{scaled(right), scaled(forward)}}, like.place});
}

}  // namespace afield

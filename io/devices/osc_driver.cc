#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "io/devices/byte_driver.h"
#include "io/devices/drivers.h"
#include "io/formats/trackers/osc_decoder.h"
#include "io/formats/words.h"

namespace afield {
namespace {

std::string_view SerialOf(std::string_view channel) {
  return channel.substr(channel.find('/') + 1);
}

struct OscTap {
  Role role;
  std::string serial{};   // As the URI gives it.
  std::string channel{};  // That it has been given, for the rest of the run.
};

class OscProtocol final : public DeviceProtocol {
 public:
  explicit OscProtocol(const DevicePlan& plan) : uri_(plan.uris.front()) {
    for (size_t i = 0; i < plan.uris.size(); ++i) {
      taps_.push_back({plan.streams[i].role, plan.uris[i].TextOr("device", "")});
    }
    takes_all_ = taps_.size() == 1 && taps_[0].serial.empty() && taps_[0].role.part == "head";
  }

  std::unique_ptr<Decoder> MakeDecoder() override { return MakeOscDecoder(""); }

  void Route(const Channel& channel, const Reading& /*reading*/, DeviceLink& link,
             std::vector<StreamId>& streams) override {
    const std::string& name = channel.device;
    std::optional<StreamId> stream;
    if (name == "right" || name == "left") {
      stream = TapOfPart(name == "right" ? "gun" : "hand", false, link);
    } else {
      stream = First([&](const OscTap& tap) { return tap.channel == name; });
      if (!stream) stream = Assign(name, link);
    }
    if (stream) streams.push_back(*stream);
  }

  std::string WhySilent(StreamId stream, const Symptoms& symptoms) const override {
    const DecodeReport& report = symptoms.report;
    if (symptoms.bytes == 0) return WhyNoDatagram(uri_, "the VMC sender");
    std::vector<std::string> serials;
    for (const Channel& channel : report.channels) {
      if (channel.device.find('/') != std::string::npos) {
        serials.push_back(Excerpt(SerialOf(channel.device)));
      }
    }
    if (!serials.empty()) {
      const OscTap& tap = taps_[stream];
      return Cat("no pose comes for ", tap.serial.empty() ? "this role" : Excerpt(tap.serial),
                 ". Give ?device= one of: ", absl::StrJoin(serials, ", "), ".");
    }
    if (!report.why_empty.empty()) return report.why_empty;
    return Cat("datagrams come, but no pose. Check what sends to this port.", FirstFault(report));
  }

 private:
  template <typename Test>
  std::optional<StreamId> First(const Test& test) const {
    const auto found = std::find_if(taps_.begin(), taps_.end(), test);
    if (found == taps_.end()) return std::nullopt;
    return static_cast<StreamId>(found - taps_.begin());
  }

  // A URI by itself stands for the hands as well as the head.
  std::optional<StreamId> TapOfPart(const std::string& part, bool only_free, DeviceLink& link) {
    const auto has_part = [&](const OscTap& tap) { return tap.role.part == part; };
    if (takes_all_ && !First(has_part)) {
      const Role role{taps_.front().role.player, part};
      link.Declare({Cat(uri_.text, "#", role.ToString()), role, DeviceClock::kFree});
      taps_.push_back({role});
    }
    return First([&](const OscTap& tap) {
      return has_part(tap) && (!only_free || (tap.serial.empty() && tap.channel.empty()));
    });
  }

  std::optional<StreamId> Assign(const std::string& channel, DeviceLink& link) {
    const std::string_view serial = SerialOf(channel);
    std::optional<StreamId> stream = First([&](const OscTap& tap) {
      return tap.channel.empty() && !tap.serial.empty() && tap.serial == serial;
    });
    if (!stream && channel.starts_with("Con/")) {
      const bool is_left = Lowered(serial).find("left") != std::string::npos;
      if (!is_left) stream = TapOfPart("gun", true, link);
      if (!stream) stream = TapOfPart("hand", true, link);
    } else if (!stream && channel.starts_with("Tra/")) {
      stream = First([](const OscTap& tap) {
        return tap.serial.empty() && tap.channel.empty() &&
               !IsAmong(tap.role.part, "head gun hand");
      });
    } else if (!stream) {
      stream = TapOfPart("head", true, link);
    }
    if (stream) taps_[*stream].channel = channel;
    return stream;
  }

  const DeviceUri uri_;
  std::vector<OscTap> taps_;  // By stream.
  bool takes_all_ = false;
};

}  // namespace

MadeDriver MakeOscDriver(DevicePlan& plan) {
  plan.stream_defaults["axes"] = "unity";
  plan.adds_streams = true;
  return MakeUdpDriver(plan, std::make_unique<OscProtocol>(plan));
}

}  // namespace afield

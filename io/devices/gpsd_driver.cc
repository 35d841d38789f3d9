#include <utility>

#include "io/devices/byte_driver.h"
#include "io/devices/drivers.h"
#include "io/formats/gnss/gpsd_decoder.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

constexpr Duration kReceiverHandover = Seconds(3);

class GpsdProtocol final : public DeviceProtocol {
 public:
  explicit GpsdProtocol(const DevicePlan& plan) {
    for (const DeviceUri& uri : plan.uris) choices_.push_back({uri.TextOr("device", "")});
  }

  std::unique_ptr<Decoder> MakeDecoder() override { return MakeLiveGpsdDecoder("", expects_more_); }
  std::string Greeting() const override { return "?WATCH={\"enable\":true,\"json\":true};\n"; }
  // gpsd reports as sentences reach it, and on a slow line those of one epoch are far apart.
  Duration pause() const override { return Milliseconds(expects_more_ ? 500 : 30); }

  void Route(const Channel& channel, const Reading& reading, DeviceLink& link,
             std::vector<StreamId>& streams) override {
    for (StreamId stream = 0; stream < choices_.size(); ++stream) {
      if (choices_[stream].Takes(channel.device, reading.payload, link.Now())) {
        streams.push_back(stream);
      }
    }
  }

  std::string WhySilent(StreamId stream, const Symptoms& symptoms) const override {
    if (symptoms.bytes == 0) return "the server does not greet as gpsd does. Check the port.";
    std::vector<std::string> names;
    for (const Channel& channel : symptoms.report.channels) {
      if (!channel.device.empty()) names.push_back(channel.device);
    }
    const std::string& wanted = choices_[stream].wanted;
    if (!wanted.empty() && !names.empty()) {
      return Cat("gpsd has no report from ", Excerpt(wanted), ". ", SuggestName(wanted, names));
    }
    return Cat("gpsd answers, but reports no position. Check its receiver with gpsmon.",
               FirstFault(symptoms.report));
  }

 private:
  // Unless it is named, the receiver is the first that reports, until another has a fix and it has
  // none. One that is plugged in again may come back under a new name.
  struct ReceiverChoice {
    bool Takes(const std::string& device, const Payload& payload, Time now) {
      if (std::holds_alternative<LinkStatus>(payload)) {
        const bool is_own = device.empty() || device == (wanted.empty() ? current : wanted);
        if (is_own) current.reset();
        return is_own;
      }
      if (!wanted.empty()) return device == wanted;
      const bool has_fix = !IsVoidFix(payload);
      if (!current || (has_fix && (!last_fix || now - *last_fix > kReceiverHandover))) {
        current = device;
      }
      if (device == current && has_fix) last_fix = now;
      return device == current;
    }

    std::string wanted;
    std::optional<std::string> current{};
    std::optional<Time> last_fix{};
  };

  std::vector<ReceiverChoice> choices_;  // By stream.
  bool expects_more_ = false;
};

}  // namespace

MadeDriver MakeGpsdDriver(DevicePlan& plan) {
  return MakeTcpDriver(plan, "gpsd", std::make_unique<GpsdProtocol>(plan));
}

}  // namespace afield

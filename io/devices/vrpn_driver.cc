#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/status_macros.h"
#include "io/devices/byte_driver.h"
#include "io/devices/drivers.h"
#include "io/formats/trackers/vrpn_decoder.h"

namespace afield {
namespace {

constexpr std::string_view kOwnCookie{"vrpn: ver. 07.35  0\0\0\0\0\0", 24};

// What one URI asks of the server.
struct VrpnTap {
  std::string device;
  int sensor = 0;
  std::string channel{};      // Of its poses.
  bool has_controls = false;  // The device's buttons and axes are its own.
};

bool IsVrpnDevice(std::string_view name) {
  return name != "VRPN Control" && name != "vrpn_Forwarder_Brain";
}

class VrpnProtocol final : public DeviceProtocol {
 public:
  explicit VrpnProtocol(std::vector<VrpnTap> taps) : taps_(std::move(taps)) {}

  std::unique_ptr<Decoder> MakeDecoder() override {
    roster_ = {};
    return MakeLiveVrpnDecoder("", roster_);
  }
  std::string Greeting() const override { return std::string(kOwnCookie); }

  void Route(const Channel& channel, const Reading& reading, DeviceLink& /*link*/,
             std::vector<StreamId>& streams) override {
    const bool is_pose = std::holds_alternative<PoseSample>(reading.payload) ||
                         std::holds_alternative<OrientationSample>(reading.payload);
    for (StreamId stream = 0; stream < taps_.size(); ++stream) {
      const VrpnTap& tap = taps_[stream];
      if (is_pose ? channel.device == tap.channel
                  : tap.has_controls && channel.device == tap.device) {
        streams.push_back(stream);
      }
    }
  }

  bool IsPresent(StreamId stream) const override {
    const VrpnTap& tap = taps_[stream];
    return tap.has_controls && tap.sensor == 0 &&
           (roster_.with_controls.contains(tap.device) || IsAnalogAtRest(tap.device));
  }

  std::string WhySilent(StreamId stream, const Symptoms& symptoms) const override {
    if (symptoms.bytes < static_cast<int64_t>(kOwnCookie.size())) {
      return "the connection was made, but the server sent no VRPN cookie. Check the port.";
    }
    if (roster_.described.empty()) {
      return "the server sent its cookie, but then described no device. Check that it is VRPN 7, "
             "and accepts direct TCP connections.";
    }
    const VrpnTap& tap = taps_[stream];
    std::vector<std::string> names;
    for (const std::string& name : roster_.described) {
      if (!IsVrpnDevice(name) || names.size() == 40) continue;
      names.push_back(name);
    }
    const std::string listed = names.empty() ? "none" : absl::StrJoin(names, ", ");
    if (tap.device.empty())
      return Cat("name a device after the port. The server has: ", listed, ".");
    if (!roster_.described.contains(tap.device)) {
      return Cat("the server has no device called ", Excerpt(tap.device), ". It has: ", listed,
                 ".");
    }
    std::vector<std::string> sensors;
    for (const Channel& channel : symptoms.report.channels) {
      if (channel.device == tap.device) sensors.insert(sensors.begin(), "0");
      if (channel.device.starts_with(tap.device + "/")) {
        sensors.push_back(channel.device.substr(tap.device.size() + 1));
      }
    }
    if (!sensors.empty()) {
      return Cat(tap.device, " has no sensor ", tap.sensor,
                 " in sight. Those that report are: ", absl::StrJoin(sensors, ", "), ".");
    }
    return Cat("the server knows the name ", Excerpt(tap.device),
               ", but has no report from it. Check that it is on and in sight, or move its stick. "
               "The server has: ",
               listed, ".");
  }

 private:
  // An analog reports only its changes, and a server does not say which device is of which type. So
  // a silent device is taken for one only if it can be no tracker, or no other can be the analog.
  bool IsAnalogAtRest(const std::string& device) const {
    if (!roster_.has_analogs || !roster_.described.contains(device)) return false;
    return !roster_.has_trackers ||
           (roster_.with_controls.empty() && !roster_.with_poses.empty() &&
            std::ranges::all_of(roster_.described, [&](const std::string& name) {
              return !IsVrpnDevice(name) || roster_.with_poses.contains(name) != (name == device);
            }));
  }

  const std::vector<VrpnTap> taps_;  // By stream.
  VrpnRoster roster_;
};

}  // namespace

MadeDriver MakeVrpnDriver(DevicePlan& plan) {
  std::vector<VrpnTap> taps;
  for (const DeviceUri& uri : plan.uris) {
    VrpnTap& tap = taps.emplace_back();
    tap.device = uri.path.substr(std::min<size_t>(1, uri.path.size()));
    if (tap.device.ends_with('/')) tap.device.pop_back();
    AFIELD_ASSIGN_OR_RETURN(tap.sensor, uri.IntegerOr("sensor", 0, {0, 65535}));
    tap.channel = tap.sensor == 0 ? tap.device : Cat(tap.device, "/", tap.sensor);
  }
  // Buttons belong to no sensor, and must count once. A gun has the best claim, and a head the
  // worst.
  for (const std::string_view part : {"gun", "hand", ""}) {
    for (size_t i = 0; i < taps.size(); ++i) {
      const bool taken = std::any_of(taps.begin(), taps.end(), [&](const VrpnTap& other) {
        return other.has_controls && other.device == taps[i].device;
      });
      if (!taken && plan.streams[i].role.part.starts_with(part)) taps[i].has_controls = true;
    }
  }
  return MakeTcpDriver(plan, "the VRPN server", std::make_unique<VrpnProtocol>(std::move(taps)));
}

}  // namespace afield

// Trackers with numbered stations: Fastrak's serial records, and InterSense's datagrams.
#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "core/base/number_text.h"
#include "core/base/status_macros.h"
#include "io/devices/byte_driver.h"
#include "io/devices/drivers.h"
#include "io/devices/serial_port.h"
#include "io/formats/trackers/fastrak_decoder.h"
#include "io/formats/trackers/intersense_decoder.h"

namespace afield {
namespace {

class StationProtocol : public DeviceProtocol {
 public:
  explicit StationProtocol(const std::vector<int>& stations) {
    for (const int station : stations) stations_.push_back(Cat(station));
  }

  void Route(const Channel& channel, const Reading& /*reading*/, DeviceLink& /*link*/,
             std::vector<StreamId>& streams) final {
    for (StreamId stream = 0; stream < stations_.size(); ++stream) {
      if (stations_[stream] == channel.device) streams.push_back(stream);
    }
  }

 protected:
  // Empty if no station has reported.
  std::string WhyNotThisStation(StreamId stream, const DecodeReport& report) const {
    std::vector<std::string> others;
    others.reserve(report.channels.size());
    for (const Channel& channel : report.channels) others.push_back(channel.device);
    if (others.empty()) return "";
    std::sort(others.begin(), others.end());
    return Cat("station ", stations_[stream],
               " does not report. Switch it on, or give ?station= one that does: ",
               absl::StrJoin(others, ", "), ".");
  }

 private:
  std::vector<std::string> stations_;  // By stream.
};

class FastrakProtocol final : public StationProtocol {
 public:
  FastrakProtocol(const std::vector<int>& stations, FastrakOptions options, int baud)
      : StationProtocol(stations), options_(std::move(options)), baud_(baud) {}

  std::unique_ptr<Decoder> MakeDecoder() override { return MakeFastrakDecoder("", options_); }

  // Pause, use ASCII, set the output lists, tell the unit, and go on without pause.
  std::string Greeting() const override {
    std::string commands = "cF";
    for (const auto& [station, items] : options_.items) {
      commands +=
          Cat("O", std::string_view("0123456789ABC").substr(static_cast<size_t>(station), 1), ",",
              absl::StrJoin(items, ","), "\r");
      if (std::count(items.begin(), items.end(), 21) > 0) commands += "MT\r";
    }
    return commands + "SC";
  }

  std::string WhySilent(StreamId stream, const Symptoms& symptoms) const override {
    if (symptoms.bytes == 0) {
      return Cat(
          "the tracker does not answer. Check its power, the cable, and that its baud rate is ",
          baud_, ".");
    }
    std::string why = WhyPortIsUseless(symptoms, baud_);
    if (why.empty()) why = WhyNotThisStation(stream, symptoms.report);
    if (why.empty())
      why = "text comes, but no record. Check the tracker's output list against ?items=.";
    return symptoms.garbled ? why : why + FirstFault(symptoms.report);
  }

 private:
  const FastrakOptions options_;
  const int baud_;
};

class IntersenseProtocol final : public StationProtocol {
 public:
  IntersenseProtocol(const std::vector<int>& stations, DeviceUri uri, bool heeds_quality)
      : StationProtocol(stations), uri_(std::move(uri)), heeds_quality_(heeds_quality) {}

  std::unique_ptr<Decoder> MakeDecoder() override {
    return MakeIntersenseDecoder("", heeds_quality_);
  }

  std::string WhySilent(StreamId stream, const Symptoms& symptoms) const override {
    if (symptoms.bytes == 0) return WhyNoDatagram(uri_, "the tracker's UDP output");
    const std::string why = WhyNotThisStation(stream, symptoms.report);
    return why.empty() ? "datagrams come, but no station's packet. Check what sends to this port."
                       : why;
  }

 private:
  const DeviceUri uri_;
  const bool heeds_quality_;
};

// A wand's stick gives right and then forward, where a game's axes are forward and then left.
void SetStationDefaults(DevicePlan& plan) {
  plan.stream_defaults["axes"] = "ned";
  plan.stream_defaults["axis_bindings"] =
      Value::Object{{"0", Value::Object{{"axis", 1}, {"invert", true}, {"dead_zone", 0.1}}},
                    {"1", Value::Object{{"axis", 0}, {"dead_zone", 0.1}}}};
}

absl::StatusOr<std::vector<int>> StationsOf(const DevicePlan& plan, int most) {
  std::vector<int> stations;
  for (const DeviceUri& uri : plan.uris) {
    AFIELD_ASSIGN_OR_RETURN(const int station,
                            uri.IntegerOr("station", 1, {1, static_cast<double>(most)}));
    if (std::count(stations.begin(), stations.end(), station) > 0) {
      return uri.Mistake("station ", station, " is named twice. Give each URI its own ?station=.");
    }
    stations.push_back(station);
  }
  return stations;
}

// The URI that settles a parameter of the whole tracker: any that gives it, if they agree.
absl::StatusOr<DeviceUri> UriThatSettles(const DevicePlan& plan, std::string_view parameter) {
  const DeviceUri* giver = &plan.uris.front();
  for (const DeviceUri& uri : plan.uris) {
    const std::string* value = uri.Find(parameter);
    if (value == nullptr) continue;
    if (giver->TextOr(parameter, *value) != *value) {
      return uri.Mistake("its ", parameter, " differs from that of ", giver->text,
                         ", which is the same tracker. Give it once.");
    }
    giver = &uri;
  }
  return *giver;
}

absl::StatusOr<std::vector<int>> ItemsOf(const DeviceUri& uri) {
  std::vector<int> items;
  for (const std::string& text : SplitList(uri.TextOr("items", "2,4,1"), ',')) {
    if (!ParseInto(text, items.emplace_back())) {
      return uri.Mistake(Excerpt(text), " is no item's number. Write ?items=2,4,1 or the like.");
    }
  }
  const absl::Status status = CheckFastrakItems(items);
  if (!status.ok()) return uri.Mistake(status.message());
  return items;
}

}  // namespace

MadeDriver MakeFastrakDriver(DevicePlan& plan) {
  AFIELD_ASSIGN_OR_RETURN(const std::vector<int> stations, StationsOf(plan, kMostFastrakStations));
  AFIELD_ASSIGN_OR_RETURN(const DeviceUri with_baud, UriThatSettles(plan, "baud"));
  AFIELD_ASSIGN_OR_RETURN(const int baud, BaudOf(with_baud, 115200));
  AFIELD_ASSIGN_OR_RETURN(const DeviceUri with_units, UriThatSettles(plan, "units"));
  AFIELD_ASSIGN_OR_RETURN(const std::string units, with_units.Choice("units", "in cm"));
  FastrakOptions options;
  if (!units.empty()) options.metres_per_unit = units == "in" ? 0.0254 : 0.01;
  for (size_t i = 0; i < stations.size(); ++i) {
    AFIELD_ASSIGN_OR_RETURN(options.items[stations[i]], ItemsOf(plan.uris[i]));
    // The decoder gives metres, so the rig must not scale them again.
    std::erase_if(plan.uris[i].parameters, [](const auto& item) { return item.first == "units"; });
  }
  SetStationDefaults(plan);
  return MakeSerialDriver(plan, baud,
                          std::make_unique<FastrakProtocol>(stations, std::move(options), baud));
}

MadeDriver MakeIntersenseDriver(DevicePlan& plan) {
  AFIELD_ASSIGN_OR_RETURN(const std::vector<int> stations, StationsOf(plan, 32));
  AFIELD_ASSIGN_OR_RETURN(DeviceUri uri, UriThatSettles(plan, "quality"));
  AFIELD_ASSIGN_OR_RETURN(const bool heeds_quality, uri.FlagOr("quality", true));
  SetStationDefaults(plan);
  return MakeUdpDriver(
      plan, std::make_unique<IntersenseProtocol>(stations, std::move(uri), heeds_quality));
}

}  // namespace afield

#include "io/formats/gnss/gpsd_decoder.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "afield/text.h"
#include "io/formats/calendar.h"
#include "io/formats/json_keys.h"
#include "io/formats/line_decoder.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

// Some receivers' messages for one epoch come among those of the next.
constexpr Duration kLongestGpsdLag = Seconds(2);

FixKind KindOfGpsdStatus(double status) {
  if (status == 2) return FixKind::kDifferential;
  if (status == 3) return FixKind::kRtkFixed;
  if (status == 4) return FixKind::kRtkFloat;
  if (status == 8) return FixKind::kSimulated;
  return status == 5 ? FixKind::kDeadReckoning : FixKind::kAutonomous;
}

// Old servers count seconds, and newer ones write ISO 8601.
std::optional<Time> ReportTime(const JsonKeys& keys) {
  const Value* time = keys.Find("time");
  if (time != nullptr && time->number() != nullptr) {
    return Time{} + Milliseconds(std::round(*time->number() * 1e3));
  }
  if (time == nullptr || time->text() == nullptr) return std::nullopt;
  const std::optional<Timestamp> stamp = ParseTimestamp(*time->text());
  return stamp ? std::optional(stamp->time) : std::nullopt;
}

std::optional<double> EllipsoidalHeight(JsonKeys& keys) {
  if (const std::optional<double> height_m = keys.Number("altHAE")) return height_m;
  const std::optional<double> altitude_m =
      keys.Number(keys.Find("altMSL") != nullptr ? "altMSL" : "alt");
  if (!altitude_m) return std::nullopt;
  return *altitude_m + keys.Number("geoidSep").value_or(0);
}

// The root mean square of two errors, each `sigmas` wide.
std::optional<double> SigmaOf(std::optional<double> a, std::optional<double> b, double sigmas) {
  if (!a || !b) return std::nullopt;
  return std::sqrt((*a * *a + *b * *b) / 2) / sigmas;
}

template <typename T>
void Learn(std::optional<T>& known, const std::optional<T>& news) {
  if (news) known = news;
}

class GpsdDecoder final : public LineDecoder {
 public:
  GpsdDecoder(std::string origin, bool* expects_more)
      : LineDecoder({.origin = std::move(origin),
                     .format = "gpsd",
                     .description = "gpsd reports",
                     .timescale = Timescale::kUtc}),
        live_(expects_more != nullptr),
        expects_more_(expects_more) {}

  absl::Status Flush(Readings& out) override {
    for (uint32_t channel = 0; channel < receivers_.size(); ++channel) Close(channel, out);
    report_.why_empty =
        fixes_ > 0
            ? ""
            : "it has no valid fix: no TPV report has a mode of 2 or 3 and a position. Record "
              "under open sky, with `gpspipe -w`.";
    return absl::OkStatus();
  }

 private:
  struct Receiver {
    std::optional<GnssFix> fix{};  // Of the open epoch.
    std::optional<Time> time{};
    int64_t line = 0;
    bool has_gst = false;
    bool has_own_errors = false;
    std::optional<Time> last_given{};
    // TPV and GST reports, even those that came too late: of the newest epoch, and the one before.
    int64_t reports = 0;
    int64_t earlier_reports = 0;
    std::optional<double> hdop{};  // Of the newest SKY.
    std::optional<int> satellites{};
  };

  absl::Status OnLine(std::string_view line, int64_t number, Readings& out) override {
    // Echoed sentences may lie between the reports, and gpspipe can put a time before each.
    const size_t brace = line.find('{');
    if (brace == std::string_view::npos || line.starts_with('#')) return absl::OkStatus();
    const absl::StatusOr<Value> object = ParseJsonLine(line.substr(brace));
    if (!object.ok()) {
      report_.Skip(number, std::string(object.status().message()));
      return absl::OkStatus();
    }
    JsonKeys keys(*object);
    const std::string type = keys.Text("class").value_or("");
    if (live_) WatchReceivers(type, keys, number, out);
    if (type != "TPV" && type != "SKY" && type != "GST") return absl::OkStatus();
    const std::optional<uint32_t> channel =
        report_.ChannelFor(keys.Text("device").value_or(""), number);
    if (!channel) return absl::OkStatus();
    receivers_.resize(report_.channels.size());
    if (type == "TPV") OnTpv(keys, *channel, number, out);
    if (type == "SKY") OnSky(keys, receivers_[*channel]);
    if (type == "GST") OnGst(keys, receivers_[*channel]);
    if (!keys.fault().empty()) report_.Skip(number, keys.fault());
    if (live_) *expects_more_ = std::any_of(receivers_.begin(), receivers_.end(), IsShortOfReports);
    return absl::OkStatus();
  }

  static bool IsShortOfReports(const Receiver& receiver) {
    return receiver.fix &&
           (receiver.earlier_reports == 0 || receiver.reports < receiver.earlier_reports);
  }

  void WatchReceivers(const std::string& type, JsonKeys& keys, int64_t number, Readings& out) {
    const Value* devices = keys.Find("devices");
    const Value* activated = keys.Find("activated");
    std::string device;
    std::string why;
    if (type == "DEVICES" && devices != nullptr && *devices == Value(Value::Array{})) {
      why = "gpsd has no receiver. Plug one in, or name its port in /etc/default/gpsd.";
    } else if (type == "DEVICE" && activated != nullptr && *activated == Value(0)) {
      device = keys.Text("path").value_or("");
      why = Cat("gpsd has lost its receiver ", Excerpt(device), ". Check the cable.");
    } else {
      return;
    }
    if (const std::optional<uint32_t> channel = report_.ChannelFor(device, number)) {
      receivers_.resize(report_.channels.size());
      Close(*channel, out);
      out.push_back({.channel = *channel, .payload = LinkStatus{false, why}, .place = number});
    }
  }

  void OnTpv(JsonKeys& keys, uint32_t channel, int64_t number, Readings& out) {
    Receiver& receiver = receivers_[channel];
    const std::optional<Time> time = ReportTime(keys);
    const std::optional<double> lat_deg = keys.Number("lat");
    const std::optional<double> lon_deg = keys.Number("lon");
    const bool has_mode = keys.Number("mode") >= 2;
    if (!keys.fault().empty() || (has_mode && (!lat_deg || !lon_deg))) return;
    const std::optional<GnssFix> place =
        CheckedFix({has_mode ? FixKind::kAutonomous : FixKind::kNone, lat_deg.value_or(0),
                    lon_deg.value_or(0)});
    if (!place) return keys.Fail("lat", "or \"lon\" is out of range");
    if (time && receiver.time && *time < *receiver.time &&
        *receiver.time - *time <= kLongestGpsdLag) {
      return AddLateFix(keys, *place, {channel, time, {}, number}, out);
    }
    if (place->kind == FixKind::kNone) {
      if (receiver.fix && time && time == receiver.time) return;
      Close(channel, out);
      out.push_back({.channel = channel, .payload = *place, .place = number});
      return;
    }
    // The first reports of all have no time, until a sentence brings the date.
    const bool is_same = receiver.time ? time == receiver.time
                                       : receiver.fix && receiver.fix->lat_deg == lat_deg &&
                                             receiver.fix->lon_deg == lon_deg;
    if (!is_same) {
      Close(channel, out);
      receiver.earlier_reports = std::exchange(receiver.reports, 0);
    }
    ++receiver.reports;
    if (is_same && !receiver.fix) return;  // It has been flushed.
    if (!receiver.fix) {
      receiver.fix =
          live_ ? GnssFix{.hdop = receiver.hdop, .satellites = receiver.satellites} : GnssFix{};
      receiver.line = number;
      receiver.has_gst = false;
    }
    receiver.time = time;
    GnssFix& fix = *receiver.fix;
    fix.lat_deg = *lat_deg;
    fix.lon_deg = *lon_deg;
    if (time) fix.utc_ns = time->ns;
    AddTpvDetails(keys, receiver.has_gst, receiver.has_own_errors, fix);
  }

  // It goes before the open epoch, unless its own has been given out.
  void AddLateFix(JsonKeys& keys, GnssFix fix, Reading reading, Readings& out) {
    Receiver& receiver = receivers_[reading.channel];
    if (fix.kind == FixKind::kNone || reading.time <= receiver.last_given) return;
    fix.utc_ns = reading.time.value_or(Time{}).ns;
    AddTpvDetails(keys, false, receiver.has_own_errors, fix);
    reading.payload = fix;
    receiver.last_given = reading.time;
    out.push_back(std::move(reading));
  }

  static void AddTpvDetails(JsonKeys& keys, bool has_gst, bool& has_own_errors, GnssFix& fix) {
    if (const std::optional<double> status = keys.Number("status")) {
      fix.kind = KindOfGpsdStatus(*status);
    }
    Learn(fix.height_m, EllipsoidalHeight(keys));
    Learn(fix.speed_mps, keys.Number("speed"));
    if (const std::optional<double> track_deg = keys.Number("track")) {
      fix.course_rad = Radians(*track_deg);
    }
    if (has_gst) return;
    // gpsd guesses errors from the dilutions, and its eph is then no less than epx and epy. One far
    // below them is the receiver's own, which gpsd passes on as it is: about one sigma.
    const std::optional<double> eph_m = keys.Number("eph");
    const std::optional<double> guess_m = SigmaOf(keys.Number("epx"), keys.Number("epy"), 1);
    if (eph_m && guess_m) has_own_errors = *eph_m < *guess_m / 2;
    if (has_own_errors) {
      Learn(fix.horizontal_sigma_m, eph_m);
      Learn(fix.vertical_sigma_m, keys.Number("epv"));
      return;
    }
    // With RTK, gpsd's estimates are those of an ordinary fix, and far too large.
    if (fix.kind == FixKind::kRtkFixed || fix.kind == FixKind::kRtkFloat) return;
    // They are meant as 95% bounds. The one for the whole plane stands in for those along its axes.
    Learn(fix.horizontal_sigma_m, SigmaOf(eph_m, 0.0, 2));
    Learn(fix.horizontal_sigma_m, SigmaOf(keys.Number("epx"), keys.Number("epy"), 2));
    Learn(fix.vertical_sigma_m, SigmaOf(keys.Number("epv"), keys.Number("epv"), 2));
  }

  static void OnSky(JsonKeys& keys, Receiver& receiver) {
    const std::optional<double> hdop = keys.Number("hdop");
    const std::optional<int> satellites = SatelliteCount(keys.Number("uSat"));
    Learn(receiver.hdop, hdop);
    Learn(receiver.satellites, satellites);
    if (!receiver.fix) return;
    Learn(receiver.fix->hdop, hdop);
    Learn(receiver.fix->satellites, satellites);
  }

  static void OnGst(JsonKeys& keys, Receiver& receiver) {
    const std::optional<double> sigma_m = SigmaOf(keys.Number("lat"), keys.Number("lon"), 1);
    if (!sigma_m || ReportTime(keys) != receiver.time) return;
    ++receiver.reports;
    if (!receiver.fix) return;
    receiver.has_gst = true;
    receiver.fix->horizontal_sigma_m = sigma_m;
    Learn(receiver.fix->vertical_sigma_m, keys.Number("alt"));
  }

  void Close(uint32_t channel, Readings& out) {
    Receiver& receiver = receivers_[channel];
    if (!receiver.fix) return;
    ++fixes_;
    receiver.last_given = receiver.time;
    out.push_back({channel, receiver.time, *receiver.fix, receiver.line});
    receiver.fix.reset();
  }

  const bool live_;
  bool* const expects_more_;
  std::vector<Receiver> receivers_;  // By channel.
  int64_t fixes_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> MakeGpsdDecoder(std::string origin) {
  return std::make_unique<GpsdDecoder>(std::move(origin), nullptr);
}

std::unique_ptr<Decoder> MakeLiveGpsdDecoder(std::string origin, bool& expects_more) {
  return std::make_unique<GpsdDecoder>(std::move(origin), &expects_more);
}

}  // namespace afield

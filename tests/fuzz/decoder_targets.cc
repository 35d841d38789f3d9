// Bytes from a device or a log.
#include <linux/input.h>

#include <algorithm>
#include <array>
#include <limits>

#include "absl/strings/escaping.h"
#include "io/devices/guns/evdev_decoder.h"
#include "io/formats/gnss/fit_decoder.h"
#include "io/formats/gnss/gpsd_decoder.h"
#include "io/formats/gnss/gpx_decoder.h"
#include "io/formats/gnss/nmea_decoder.h"
#include "io/formats/gnss/rtklib_decoder.h"
#include "io/formats/gnss/ubx_decoder.h"
#include "io/formats/jsonl_decoder.h"
#include "io/formats/ros/ros_decoder.h"
#include "io/formats/table/printed_table_decoder.h"
#include "io/formats/table/table_decoder.h"
#include "io/formats/trackers/fastrak_decoder.h"
#include "io/formats/trackers/intersense_decoder.h"
#include "io/formats/trackers/opentrack_decoder.h"
#include "io/formats/trackers/osc_decoder.h"
#include "io/formats/trackers/vrpn_decoder.h"
#include "tests/fuzz/fuzz_target.h"
#include "tests/fuzz/text_seeds.h"
#include "tests/io/formats/binary_logs.h"

namespace afield {
namespace {

bool Feed(Decoder& decoder, const std::vector<std::string_view>& pieces) {
  Readings readings;
  const bool fed = std::all_of(pieces.begin(), pieces.end(), [&](std::string_view piece) {
    return decoder.Feed(piece, readings).ok();
  });
  if (fed && decoder.Flush(readings).ok()) decoder.Finish(readings).IgnoreError();
  for (const Reading& reading : readings) {
    Require(reading.channel < decoder.report().channels.size(), "a reading has a channel");
  }
  return !readings.empty();
}

bool FeedBothWays(std::string_view input, const std::function<std::unique_ptr<Decoder>()>& make) {
  Feed(*make(), PiecesOf(input));
  return Feed(*make(), {input});
}

bool FuzzNmea(std::string_view input) {
  FeedBothWays(input, [] { return MakeNmeaDecoder("input"); });
  // Few mutations keep a checksum true, so they are taken off.
  std::string bare;
  for (size_t at = 0; at < input.size(); ++at) {
    if (input[at] == '*') {
      at += 2;
    } else {
      bare += input[at];
    }
  }
  return FeedBothWays(bare, [&] {
    return MakeNmeaDecoder("input", {.require_checksum = false, .prompt = input.size() % 2 == 0});
  });
}

bool FuzzGpsd(std::string_view input) {
  bool expects_more = false;
  FeedBothWays(input, [&] { return MakeLiveGpsdDecoder("input", expects_more); });
  return FeedBothWays(input, [] { return MakeGpsdDecoder("input"); });
}

// Few mutations keep a checksum true, so the input is also framed: an id, and 92 bytes or the rest.
bool FuzzUbx(std::string_view input) {
  HasUbxMessage(input);
  std::string framed;
  for (size_t at = 0; at + 7 < input.size(); at += 100) {
    const std::string_view bytes = input.substr(at + 6, 92);
    LittleBytes payload(bytes.size());
    for (size_t i = 0; i < bytes.size(); ++i) payload.At(i, bytes[i]);
    framed += Ubx(1, static_cast<char>(input[at + 3] & 0x3F), payload);
  }
  FeedBothWays(framed, [] { return MakeUbxDecoder("input"); });
  return FeedBothWays(input, [] { return MakeUbxDecoder("input"); });
}

bool FuzzRtklib(std::string_view input) {
  LooksLikeRtklib(input);
  return FeedBothWays(input, [] { return MakeRtklibDecoder("input"); });
}

FuzzInputs RtklibSeeds() {
  const std::string tail = " 1 9 0.1 0.1 0.2 0.0 0.0 0.0 1.0 9.9 1 0 0 0 0 0 0 0 0\n";
  return {"2024/03/01 12:00:00.000 10.000000001 20.000000000 60.0" + tail,
          "% JST latitude(d'\") sdn(m)\n2303 1.5 -0 30 00.0 90 00 00.0 60.0" + tail,
          "% ref pos : 10 20 30\n% UTC e-baseline(m) sde(m)\n2303 1.5 1.0 2.0 3.0" + tail,
          "% GPST x-ecef(m) sdx(m)\n2303 1.5 6378137 1 2" + tail + "$POS,2303,2.5,1,6378137,1,2\n"};
}

bool FuzzTable(std::string_view input) {
  std::string header;
  FeedBothWays(input,
               [&] { return MakePrintedTableDecoder("input", {.needs_time = false}, header); });
  return FeedBothWays(input, [] { return MakeTableDecoder("input"); });
}

bool FuzzVrpn(std::string_view input) {
  VrpnRoster roster;
  FeedBothWays(input, [&] { return MakeLiveVrpnDecoder("input", roster); });
  return FeedBothWays(input, [] { return MakeVrpnDecoder("input"); });
}

bool FuzzFastrak(std::string_view input) {
  FeedBothWays(input, [] {
    return MakeFastrakDecoder("input", {{{1, {2, 11, 21, 22, 23, 1}}}, 0.01});
  });
  return FeedBothWays(input, [] { return MakeFastrakDecoder("input"); });
}

bool FuzzRosMessage(std::string_view input) {
  RosDecoder decoder("input");
  Readings readings;
  const std::string_view types[] = {
      "geometry_msgs/msg/PoseStamped", "geometry_msgs/msg/TransformStamped",
      "nav_msgs/msg/Odometry",         "sensor_msgs/msg/NavSatFix",
      "sensor_msgs/msg/Imu",           "sensor_msgs/msg/MagneticField",
      "sensor_msgs/msg/Joy",           "tf2_msgs/msg/TFMessage"};
  decoder.Study({.topic = "/tf_static", .type = "tf2_msgs/msg/TFMessage", .cdr = input});
  for (const std::string_view type : types) {
    if (RosDecoder::MessagesToStudy(type, type) > 0)
      decoder.Study({.topic = type, .type = type, .cdr = input});
  }
  decoder.Settle();
  for (const std::string_view type : types)
    decoder.Decode({.topic = type, .type = type, .cdr = input}, readings);
  return !readings.empty();
}

bool FuzzEvdev(std::string_view input) {
  constexpr int32_t kMost = std::numeric_limits<int32_t>::max();
  EvdevDecoder decoder(AxisRanges{{ABS_X, {-100, 100}},
                                  {ABS_Y, {5, 5}},
                                  {ABS_RX, {-kMost, kMost}},
                                  {ABS_RY, {9, -9}},
                                  {ABS_RZ, {0, 255}}});
  std::vector<Payload> payloads;
  for (const std::string_view piece : PiecesOf(input)) decoder.Feed(piece, payloads);
  for (const double value : decoder.axes().values) {
    Require(std::abs(value) <= 1, "an axis is from -1 to 1");
  }
  return !payloads.empty();
}

FuzzInputs EvdevSeeds() {
  const std::array<input_event, 4> events{{{.type = EV_KEY, .code = BTN_LEFT, .value = 1},
                                           {.type = EV_ABS, .code = ABS_X, .value = 90},
                                           {.type = EV_ABS, .code = ABS_RZ, .value = 255},
                                           {.type = EV_SYN, .code = SYN_REPORT}}};
  return {std::string(reinterpret_cast<const char*>(events.data()), sizeof(events))};
}

// A sender, a type, and one press of a button.
FuzzInputs VrpnSeeds() {
  using std::string_literals::operator""s;
  const auto word = [](size_t number) { return "\0\0\0"s + static_cast<char>(number); };
  const auto message = [&word](const std::string& type, const std::string& body) {
    return word(24 + body.size()) + word(1) + word(0) + word(0) + type + word(0) + body +
           std::string(-body.size() % 8, '\0');
  };
  const auto name = [&word](const std::string& text) {
    return word(text.size() + 1) + text + '\0';
  };
  const std::string seed =
      "vrpn: ver. 07.35  0\0\0\0\0\0"s + message("\xff\xff\xff\xff", name("Wand0")) +
      message("\xff\xff\xff\xfe", name("vrpn_Button Change")) + message(word(0), word(0) + word(1));
  return WithRealSeeds({seed}, "vrpn", ".bin", 6000);
}

template <typename Make>
FuzzTarget DecoderTarget(std::string name, Make make, std::function<FuzzInputs()> seeds) {
  return {std::move(name), [make](std::string_view input) { return FeedBothWays(input, make); },
          std::move(seeds)};
}

FuzzInputs OscSeeds() {
  using std::string_literals::operator""s;
  const std::string message =
      "/VMC/Ext/Hmd/Pos\0\0\0\0,sfffffff\0\0\0hmd\0"s + std::string(24, '\0') + "\x3f\x80\0\0"s;
  return {message,
          "#bundle\0\0\0\0\0\0\0\0\1\0\0\0"s + static_cast<char>(message.size()) + message};
}

}  // namespace

std::vector<FuzzTarget> DecoderTargets() {
  using std::string_literals::operator""s;
  return {
      {"nmea", FuzzNmea, [] { return WithRealSeeds({kNmeaSeed}, "nmea", ".log"); }},
      {"gpsd", FuzzGpsd, [] { return WithRealSeeds({kGpsdSeed}, "nmea", ".chk"); }},
      {"table", FuzzTable,
       [] {
         return WithRealSeeds(WithRealSeeds({kTumSeed, kCsvSeed}, "imu", ".csv"), "vr", ".csv");
       }},
      {"ubx", FuzzUbx, [] { return FuzzInputs{NavPvt(0) + NavPvt(0) + NavPvt(1)}; }},
      {"rtklib", FuzzRtklib, RtklibSeeds},
      DecoderTarget(
          "fit", [] { return MakeFitDecoder("input"); },
          [] { return FuzzInputs{Fit(FitRecordDefinition() + FitRecord(0) + FitRecord(1))}; }),
      DecoderTarget(
          "tcx", [] { return MakeTcxDecoder("input"); },
          [] {
            return FuzzInputs{
                "<Track><Trackpoint><Time>2024-03-01T12:00:00Z</Time><LatitudeDegrees>10</"
                "LatitudeDegrees><LongitudeDegrees>20</LongitudeDegrees></Trackpoint></Track>"};
          }),
      {"vrpn", FuzzVrpn, VrpnSeeds},
      {"evdev", FuzzEvdev, EvdevSeeds},
      {"fastrak", FuzzFastrak,
       [] {
         return FuzzInputs{
             "01   10.00 -20.00   1.00  90.00 -10.00   5.00\r\n",
             "01  100.00-200.00   1.00 0.7011 0.0923-0.0308 0.7064         12500  1 128 255\r\n"};
       }},
      {"ros_message", FuzzRosMessage,
       [] { return FuzzInputs{"\0\1\0\0\1\0\0\0\1\0\0\0\1\0\0\0"s + std::string(700, '\0')}; }},
      DecoderTarget(
          "gpx", [] { return MakeGpxDecoder("input"); },
          [] { return WithRealSeeds({kGpxSeed}, "gpx", ".gpx"); }),
      DecoderTarget(
          "jsonl", [] { return MakeJsonlDecoder("input"); }, SampleLineSeeds),
      DecoderTarget(
          "intersense", [] { return MakeIntersenseDecoder("input"); },
          [] {
            return FuzzInputs{
                absl::HexStringToBytes("ff0107890402c8217fff0000000000000000b442000020c10000a040000"
                                       "0c03f000080be0000e0bf00004841")};
          }),
      DecoderTarget(
          "opentrack", [] { return MakeOpentrackDecoder("input"); },
          [] { return FuzzInputs{std::string(48, '\0')}; }),
      DecoderTarget(
          "osc", [] { return MakeOscDecoder("input"); }, OscSeeds),
  };
}

}  // namespace afield

#include <gmock/gmock.h>

#include "absl/strings/escaping.h"
#include "io/formats/gnss/gpsd_decoder.h"
#include "io/formats/gnss/nmea_decoder.h"
#include "io/formats/table/printed_table_decoder.h"
#include "io/formats/trackers/fastrak_decoder.h"
#include "io/formats/trackers/intersense_decoder.h"
#include "io/formats/trackers/opentrack_decoder.h"
#include "io/formats/trackers/osc_decoder.h"
#include "tests/harness/live/devices/packets.h"
#include "tests/io/formats/decoding.h"

namespace afield {
namespace {

// Yaw 90, pitch -10 and roll 5, from the half-angle formulae.
constexpr Quat kTurnedRight{0.092296, -0.030844, 0.706434, 0.701057};

// Station 2, with buttons 0 and 5 down and the stick forward, at (1.5, -0.25, -1.75) and 12.5 s.
std::string WandPacket() {
  return absl::HexStringToBytes(
      "ff0107890402c8217fff0000000000000000b442000020c10000a0400000c03f000080be0000e0bf00004841");
}

double AngleFrom(const PoseSample& pose, const Quat& expected) {
  return AngleBetween(pose.orientation.value_or(Quat{}), Normalized(expected));
}

TEST(IntersenseDecoder, ReadsEveryFieldHoweverItIsCut) {
  for (const size_t piece : {1U, 7U, 1000U}) {
    const Decoded decoded = Decode(MakeIntersenseDecoder("t"), "\xff\xff" + WandPacket(), piece);
    EXPECT_EQ(decoded.report.channels.at(0).device, "2");
    EXPECT_EQ(decoded.report.skipped, 1);
    EXPECT_EQ(decoded.TimesNs().at(0), 12'500'000'000);
    EXPECT_EQ(decoded.All<PoseSample>().at(0).position_m, (Vec3{1.5, -0.25, -1.75}));
    EXPECT_LT(AngleFrom(decoded.All<PoseSample>().at(0), kTurnedRight), 1e-5);
    EXPECT_THAT(decoded.All<ButtonEdge>(),
                testing::ElementsAre(ButtonEdge{0, true}, ButtonEdge{5, true}));
    EXPECT_THAT(decoded.All<AxesSample>(), testing::ElementsAre(AxesSample{{0, 1}}));
  }
}

TEST(FastrakDecoder, ReadsQuaternionsTimesAndOrientationsAlone) {
  const Decoded decoded =
      Decode(MakeFastrakDecoder("t", {{{1, {2, 11, 21, 1}}, {11, {4, 1}}}, 0.01}),
             "01  100.00-200.00+  1.00 0.7011 0.0923-0.0308 0.7064         12500\r\n"
             "0B   90.00 -10.00   5.00\r\n0BE  90.00 -10.00   5.00\r\n");
  EXPECT_EQ(decoded.All<PoseSample>().at(0).position_m, (Vec3{1, -2, 0.01}));
  EXPECT_LT(AngleFrom(decoded.All<PoseSample>().at(0), kTurnedRight), 1e-3);
  EXPECT_EQ(decoded.TimesNs().at(0), 12'500'000'000);
  ASSERT_EQ(decoded.All<OrientationSample>().size(), 1U);
  EXPECT_LT(AngleFrom({{}, decoded.All<OrientationSample>()[0].orientation}, kTurnedRight), 1e-5);
  EXPECT_THAT(decoded.report.first_skips,
              testing::ElementsAre("t:3: station 11 reports error \"E\""));
}

// 1 cm left, 2 up and 3 forward; 90 degrees right, 10 down and half a degree over.
std::string HeadPacket() {
  return absl::HexStringToBytes(
      "000000000000f03f000000000000004000000000000008c0000000000080564000000000000024c0000000000000"
      "e03f");
}

TEST(OpentrackDecoder, GivesOpenGlAxesAndInvertsOnRequest) {
  const PoseSample pose = Decode(MakeOpentrackDecoder("t"), HeadPacket()).All<PoseSample>().at(0);
  EXPECT_LT(Distance(pose.position_m, {-0.01, 0.02, -0.03}), 1e-12);
  const Vec3 ahead{0, 0, -1};
  EXPECT_LT(Distance(pose.orientation.value_or(Quat{}) * ahead, {0.98481, -0.17365, 0}), 1e-4);
  const PoseSample inverted =
      Decode(MakeOpentrackDecoder("t", 0b1001), HeadPacket()).All<PoseSample>().at(0);
  EXPECT_EQ(inverted.position_m.x, 0.01);
  EXPECT_LT((inverted.orientation.value_or(Quat{}) * ahead).x, -0.98);
}

TEST(FastrakDecoder, ReadsIntegersOfEveryWidthThatFirmwareHas) {
  for (const char* integers : {"1 32127255", "1  32 127 255", " 1   32 127 255", " 1 32127255"}) {
    const Decoded decoded = Decode(MakeFastrakDecoder("t", {{{1, {2, 16, 22, 23, 1}}}, 0.01}),
                                   std::string("01  100.00-200.00   1.00") + integers + "\r\n");
    EXPECT_THAT(decoded.All<PoseSample>(), testing::ElementsAre(PoseSample{{1, -2, 0.01}}))
        << integers;
    EXPECT_THAT(decoded.All<ButtonEdge>(),
                testing::ElementsAre(ButtonEdge{0, true}, ButtonEdge{5, true}));
    EXPECT_THAT(decoded.All<AxesSample>(), testing::ElementsAre(AxesSample{{0, 1}}));
  }
}

TEST(OscDecoder, AFingerThatRestsOnTheTriggerDoesNotFire) {
  using namespace std::string_literals;
  const auto edges = [](const std::string& name) {
    const std::string message = "/VMC/Ext/Con\0\0\0\0,isiiifff\0\0\0"s + BigEndian(1) + name +
                                BigEndian(0, 0, 0, 0, 0.F, 0.F, 0.F);
    return Decode(MakeOscDecoder("t"), message).All<ButtonEdge>();
  };
  EXPECT_THAT(edges("TouchTrigger"), testing::IsEmpty());
  EXPECT_THAT(edges("ClickTrigger"), testing::ElementsAre(ButtonEdge{0, true}));
}

TEST(OscDecoder, OpentracksQuaternionIsThePoseOfItsOwnPackets) {
  using namespace std::string_literals;
  // QQuaternion::fromEulerAngles(pitch, yaw, -roll), for a yaw of 40, a pitch of 20 and a roll
  // of 10.
  const Quat sent = Quat::FromAxisAngle({0, 1, 0}, Radians(40)) *
                    Quat::FromAxisAngle({1, 0, 0}, Radians(20)) *
                    Quat::FromAxisAngle({0, 0, 1}, Radians(-10));
  const Quat unity = Decode(MakeOscDecoder("t"), "/bridge/quat\0\0\0\0,dddd\0\0\0"s +
                                                     BigEndian(sent.w, sent.x, sent.y, sent.z))
                         .All<OrientationSample>()
                         .at(0)
                         .orientation;
  const Quat opengl = Decode(MakeOpentrackDecoder("t"),
                             Packed(std::endian::little, 0.0, 0.0, 0.0, 40.0, 20.0, 10.0))
                          .All<OrientationSample>()
                          .at(0)
                          .orientation;
  EXPECT_LT(AngleBetween(Quat{-unity.x, -unity.y, unity.z, unity.w}, opengl), 1e-6);
  EXPECT_NEAR((unity * Vec3{0, 0, 1}).y, std::sin(Radians(20)), 1e-9) << "It looks up.";
}

TEST(PromptNmea, GivesEachHeadingAsItComes) {
  const std::unique_ptr<Decoder> decoder = MakeNmeaDecoder("t", {.prompt = true});
  Decoded decoded;
  ASSERT_TRUE(
      decoder->Feed(Gga("120000") + Sentence("HEHDT,1,T") + Sentence("HEHDT,2,T"), decoded.readings)
          .ok());
  EXPECT_EQ(decoded.All<OrientationSample>().size(), 2U);
}

TEST(PromptNmea, GivesAWholeFixWithoutWaitingForTheNext) {
  const std::unique_ptr<Decoder> decoder = MakeNmeaDecoder("t", {.prompt = true});
  Decoded decoded;
  for (size_t i = 0; i < 6; ++i) {
    const std::string time = "12000" + std::to_string(i);
    ASSERT_TRUE(decoder->Feed(Rmc(time, "140324"), decoded.readings).ok());
    EXPECT_EQ(decoded.readings.size(), i);
    ASSERT_TRUE(decoder->Feed(Gga(time), decoded.readings).ok());
    EXPECT_EQ(decoded.readings.size(), i < 2 ? i : i + 1);
    // A sentence that comes only now and then is not waited for.
    if (i == 3) decoder->Feed(Sentence("GPVTG,,T,,M,0.0,N,0.0,K"), decoded.readings).IgnoreError();
  }
  EXPECT_THAT(decoded.All<GnssFix>(), testing::Each(testing::Field(&GnssFix::height_m, 60.0)));
}

TEST(PromptNmea, WaitsOnTheSecondForWhatComesOnlyThen) {
  const std::unique_ptr<Decoder> decoder = MakeNmeaDecoder("t", {.prompt = true});
  Decoded decoded;
  for (size_t i = 0; i < 25; ++i) {
    const std::string time = "12000" + std::to_string(i / 5) + "." + std::to_string(i % 5 * 2);
    const std::string epoch = Gga(time) + (i % 5 == 0 ? Rmc(time, "140324") : "");
    ASSERT_TRUE(decoder->Feed(epoch, decoded.readings).ok());
    if (i < 10) continue;
    ASSERT_EQ(decoded.readings.size(), i + 1);
    EXPECT_EQ(decoded.All<GnssFix>()[i].speed_mps.has_value(), i % 5 == 0) << time;
  }
}

TEST(LiveGpsd, ExpectsAsManyReportsAsTheLastEpochHad) {
  bool expects_more = false;
  const std::unique_ptr<Decoder> decoder = MakeLiveGpsdDecoder("t", expects_more);
  Decoded decoded;
  // Flushed whenever it expects no more, as if gpsd paused after every report.
  const auto send = [&](int second, const std::string& members) {
    decoder
        ->Feed(R"({"time":"2024-03-14T12:00:0)" + std::to_string(second) + "Z\"," + members + "}\n",
               decoded.readings)
        .IgnoreError();
    if (!expects_more) decoder->Flush(decoded.readings).IgnoreError();
  };
  for (int second = 0; second < 3; ++second) {
    send(second, R"("class":"TPV","mode":2,"lat":10,"lon":20)");
    send(second, R"("class":"TPV","mode":3,"lat":10,"lon":20,"altHAE":60,"status":3)");
    send(second, R"("class":"GST","lat":0.5,"lon":0.5)");
  }
  ASSERT_EQ(decoded.All<GnssFix>().size(), 3U);
  for (const GnssFix& fix : decoded.All<GnssFix>()) {
    EXPECT_EQ(fix.kind, FixKind::kRtkFixed);
    EXPECT_EQ(fix.height_m, 60.0);
    EXPECT_EQ(fix.horizontal_sigma_m, 0.5);
  }
}

TEST(PrintedTableDecoder, ReadsEverySeparatorAndLosesOnlyTheRowWithAStrayQuote) {
  const std::pair<std::string, std::string> tables[] = {
      {"Accel X (m/s^2)\tAccel Y (m/s^2)\tAccel Z (m/s^2)", "1.5\t2\t3"},
      {"ax;ay;az", "1,5;2;3"},
      {"ax,\tay,\taz", "1.5,\t2,\t3"},
      {R"("ax","ay","az")", R"("1.5","2","3")"}};
  for (const auto& [names, row] : tables) {
    std::string text = names + "\n";
    for (int i = 0; i < 12; ++i) text += (i == 9 ? "\"9,9,9,9" : row) + "\n";
    std::string header;
    const Decoded decoded = Decode(MakePrintedTableDecoder("t", {}, header), text);
    EXPECT_TRUE(decoded.All<ImuSample>() ==
                std::vector(11, ImuSample{.accel_mps2 = Vec3{1.5, 2, 3}}))
        << names;
  }
}

TEST(LiveDecoders, NoDamageCrashesThemOrGivesAPoseThatIsNotFinite) {
  using namespace std::string_literals;
  std::string header;
  std::string table = "t,x,y,z\n";
  for (int i = 0; i < 9; ++i) table += std::to_string(i) + ".5,1e30,2,3\n";
  const std::pair<std::unique_ptr<Decoder>, std::string> cases[] = {
      {MakeIntersenseDecoder("t"), WandPacket()},
      {MakeOpentrackDecoder("t"), HeadPacket()},
      {MakeFastrakDecoder("t"), "01   59.06  -9.84 -68.90  90.00-110.00-179.99\r\n"},
      {MakePrintedTableDecoder("t", {}, header), table},
      {MakeOscDecoder("t"),
       "#bundle\0\0\0\0\0\0\0\0\1\0\0\0\x40/VMC/Ext/Tra/Pos\0\0\0\0,sfffffff\0\0\0A\0\0\0"s +
           std::string(24, '\0') + "\x3f\x80\0\0"s}};
  uint64_t state = 1;
  const auto next = [&state] { return (state = state * 6364136223846793005U + 1) >> 33; };
  for (const auto& [decoder, good] : cases) {
    Decoded decoded;
    for (int round = 0; round < 3000; ++round) {
      std::string bytes = good;
      for (int i = 0; i < round % 4; ++i) bytes[next() % bytes.size()] = static_cast<char>(next());
      if (round % 7 == 6) bytes.resize(next() % bytes.size());
      ASSERT_TRUE(decoder->Feed(bytes, decoded.readings).ok());
    }
    EXPECT_GT(decoded.All<PoseSample>().size(), 400U) << decoder->report().format;
    for (const PoseSample& pose : decoded.All<PoseSample>()) {
      ASSERT_TRUE(IsFinite(Pose{pose.position_m, pose.orientation.value_or(Quat{})}));
    }
  }
}

}  // namespace
}  // namespace afield

#include "io/formats/gnss/nmea_decoder.h"

#include <cmath>

#include "tests/io/formats/decoding.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::SizeIs;

Decoded Nmea(const std::string& text) { return Decode(MakeNmeaDecoder("log"), text); }

TEST(Nmea, BurstOfSentencesIsOneFix) {
  const Decoded log =
      Nmea(Sentence("GNRMC,101500.20,A,3351.9000,S,15112.6000,W,3.60,45.0,290224,8.0,E,R,V") +
           Sentence("GNGGA,101500.20,3351.9000,S,15112.6000,W,4,11,0.7,30.5,M,-2.5,M,1.0,0001") +
           Sentence("GNGSA,A,3,02,05,12,,,,,,,,,,1.7,0.9,1.4,1") +
           Sentence("GNGLL,3351.9000,S,15112.6000,W,101500.2,A,R") +
           Sentence("GNGST,101500.20,99,,,,0.03,0.04,0.06"));
  ASSERT_THAT(log.readings, SizeIs(1));
  const GnssFix fix = log.All<GnssFix>()[0];
  EXPECT_EQ(fix.kind, FixKind::kRtkFixed);
  EXPECT_NEAR(fix.lat_deg, -33.865, 1e-12);
  EXPECT_NEAR(fix.lon_deg, -151.21, 1e-12);
  EXPECT_EQ(fix.height_m, 28.0);
  EXPECT_EQ(fix.satellites, 11);
  EXPECT_EQ(fix.hdop, 0.7);
  EXPECT_THAT(fix.speed_mps, Optional(DoubleNear(1.852, 1e-12)));
  EXPECT_THAT(fix.course_rad, Optional(DoubleNear(kPi / 4, 1e-12)));
  EXPECT_THAT(fix.horizontal_sigma_m, Optional(DoubleNear(0.05 / std::sqrt(2), 1e-12)));
  EXPECT_EQ(fix.vertical_sigma_m, 0.06);
  EXPECT_EQ(fix.utc_ns, 1'709'201'700'200'000'000);  // date -ud '2024-02-29 10:15' +%s
}

TEST(Nmea, LogThatCrossesMidnightGainsOneDay) {
  EXPECT_THAT(Nmea(Gga("235901") + Rmc("235901", "010124") + Gga("000001") +
                   Rmc("000001", "020124") + Gga("000101") + Rmc("000101", "020124"))
                  .Dates(),
              ElementsAre("2024-01-01T23:59:01.000Z", "2024-01-02T00:00:01.000Z",
                          "2024-01-02T00:01:01.000Z"));
}

TEST(Nmea, UndatedFixAfterMidnightTakesTheNextDay) {
  EXPECT_THAT(Nmea(Rmc("235959", "311223") + Gga("000000")).Dates(),
              ElementsAre("2023-12-31T23:59:59.000Z", "2024-01-01T00:00:00.000Z"));
}

TEST(Nmea, LogWithNoDateCountsMidnights) {
  const Decoded log = Nmea(Gga("235959") + Gga("000001"));
  EXPECT_THAT(log.Dates(), ElementsAre("undated", "undated"));
  EXPECT_THAT(log.TimesNs(), ElementsAre(Seconds(86399).ns, Seconds(86401).ns));
}

TEST(Nmea, TimeDoesNotLeapWhenTheDateIsFirstLearnt) {
  const Decoded log = Nmea(Gga("000010") + Gga("000011") + Rmc("000011", "010124"));
  EXPECT_THAT(log.TimesNs(), ElementsAre(Seconds(10).ns, Seconds(11).ns));
  EXPECT_THAT(log.Dates(), ElementsAre("undated", "2024-01-01T00:00:11.000Z"));
}

TEST(Nmea, ReceiverWithNoSkyGivesNoFixAndNoError) {
  const Decoded log = Nmea("$GPGGA,,,,,,0,,,,,,,,*66\r\n$GPRMC,,V,,,,,,,,,,N*53\r\n");
  EXPECT_THAT(log.All<GnssFix>(), ElementsAre(GnssFix{.kind = FixKind::kNone}));
  EXPECT_EQ(log.report.skipped, 0);
  EXPECT_THAT(log.report.why_empty, HasSubstr("reported no position in all 1 epochs"));
}

TEST(Nmea, LosingTheSkyDoesNotVoidTheFixBefore) {
  EXPECT_THAT(Nmea(Gga("120000") + "$GPRMC,,V,,,,,,,,,,N*53\n").Dates(), SizeIs(1));
}

TEST(Nmea, TimeNeedsNoFraction) {
  const Decoded log = Nmea("$GPGGA,120000,1000.0000,N,02000.0000,E,1,06,1.3,50.0,M,10.0,M,,*72");
  EXPECT_THAT(log.TimesNs(), ElementsAre(Seconds(12 * 3600).ns));
  EXPECT_EQ(log.All<GnssFix>().at(0).height_m, 60);
}

TEST(Nmea, WeekRolloverIsUndoneWithAWarning) {
  const Decoded log =
      Nmea(Rmc("235959", "060419") + Rmc("000001", "220899") + Rmc("000002", "220899"));
  EXPECT_THAT(log.Dates(), ElementsAre("2019-04-06T23:59:59.000Z", "2019-04-07T00:00:01.000Z",
                                       "2019-04-07T00:00:02.000Z"));
  EXPECT_THAT(log.report.warnings,
              ElementsAre(HasSubstr("log:2: the date goes back by a GPS week")));
}

TEST(Nmea, OldLogStaysOld) {
  EXPECT_THAT(Nmea(Rmc("000001", "220899")).Dates(), ElementsAre("1999-08-22T00:00:01.000Z"));
}

TEST(Nmea, DatesFromBeforeTheFirstFixAreNotBelieved) {
  EXPECT_THAT(
      Nmea(Rmc("235946", "050180", "V") + Sentence("GPZDA,235947,05,01,1980,,") + Gga("081436"))
          .Dates(),
      ElementsAre("undated"));
}

TEST(Nmea, ZdaThatRunsAheadDatesTheFixWithoutSplittingIt) {
  const std::string zda = Sentence("GPZDA,000000.00,01,03,2024,-05,00");
  EXPECT_THAT(
      Nmea(Gga("235959") + zda + Sentence("GPGLL,1000.0000,N,02000.0000,E,235959,A")).Dates(),
      ElementsAre("2024-02-29T23:59:59.000Z"));
}

TEST(Nmea, LeapSecondLosesNoFix) {
  EXPECT_THAT(
      Nmea(Rmc("235959", "311216") + Rmc("235960", "311216") + Rmc("000000", "010117")).Dates(),
      SizeIs(3));
}

TEST(Nmea, AnyVoidSentenceVoidsItsEpoch) {
  EXPECT_THAT(Nmea(Gga("120000", "6") + Rmc("120000", "010124", "V")).Dates(), IsEmpty());
  EXPECT_THAT(Nmea(Rmc("120000", "010124") + Gga("120000", "0")).Dates(), IsEmpty());
  EXPECT_THAT(Nmea(Sentence("GPGGA,120000,0000.0000,N,00000.0000,E,1,00,,,M,,M,,")).Dates(),
              IsEmpty());
}

TEST(Nmea, ConstellationWithNoFixDoesNotVoidTheOthers) {
  EXPECT_THAT(Nmea(Gga("120000") + Sentence("GAGGA,120000,,,,,0,00,,,M,,M,,")).Dates(), SizeIs(1));
}

TEST(Nmea, TimesThatDifferOnlyByRoundingAreOneEpoch) {
  EXPECT_THAT(
      Nmea(Sentence("GPGLL,1000.0000,N,02000.0000,E,120000.247,A") + Gga("120000.25")).Dates(),
      SizeIs(1));
  EXPECT_THAT(Nmea(Gga("120000.00") + Gga("120000.01")).Dates(), SizeIs(2));
}

TEST(Nmea, SentenceThatLagsAnEpochBehindAddsNoFixButGivesItsDate) {
  EXPECT_THAT(Nmea(Gga("120000") + Gga("120001") + Rmc("120000", "010124") + Gga("120002")).Dates(),
              ElementsAre("undated", "2024-01-01T12:00:01.000Z", "2024-01-01T12:00:02.000Z"));
}

TEST(Nmea, RtkFixIsNotRoundedByAShorterSentence) {
  const Decoded log =
      Nmea(Sentence("GPGGA,120000,1000.0000300,N,02000.0000000,E,4,12,1,5,M,0,M,,") +
           Rmc("120000", "010124"));
  EXPECT_NEAR(log.All<GnssFix>().at(0).lat_deg, 10.0000005, 1e-12);
}

TEST(Nmea, OnlyTheDateCarriesOver) {
  const std::vector<GnssFix> fixes =
      Nmea(Sentence("GPGST,120000,1,,,,2,2,3") + Gga("120000") + Rmc("120001", "010124"))
          .All<GnssFix>();
  ASSERT_THAT(fixes, SizeIs(2));
  EXPECT_EQ(fixes[0].horizontal_sigma_m, 2);
  EXPECT_EQ(fixes[1].horizontal_sigma_m, std::nullopt);
  EXPECT_EQ(fixes[1].height_m, std::nullopt);
}

TEST(Nmea, GnsAndOldVtgAreRead) {
  const GnssFix fix = Nmea(Sentence("GNGNS,120000,1030.0,N,02000.0,E,NFN,14,0.8,5.0,40.0,,") +
                           Sentence("GPVTG,180.0,175.0,3.6,6.7"))
                          .All<GnssFix>()
                          .at(0);
  EXPECT_EQ(fix.kind, FixKind::kRtkFloat);
  EXPECT_EQ(fix.lat_deg, 10.5);
  EXPECT_EQ(fix.height_m, 45);
  EXPECT_THAT(fix.speed_mps, Optional(DoubleNear(1.852, 1e-12)));
}

TEST(Nmea, HeadingOfZeroFacesNorth) {
  const OrientationSample heading =
      Nmea(Gga("120000") + Sentence("GPHDT,0.0,T")).All<OrientationSample>().at(0);
  EXPECT_THAT(heading.orientation * kForward, IsNear(Vec3{0, 1, 0}, 1e-12));
  EXPECT_TRUE(heading.true_north);
}

TEST(Nmea, DamageCostsOnlyItsOwnSentenceAndIsCountedWithItsLine) {
  std::string flipped = Gga("120001");
  flipped[16] = '9';
  const Decoded log = Nmea("0,M,,*72\r\n" + Gga("120000") + flipped + "$GPGGA,120002,10" +
                           Gga("120003") + "$GPGGA,120004,1000.0000,N,02000.0\r\n" +
                           Sentence("GPGGA,120005,1075.0,N,02000.0,E,1,06,1.3,50.0,M,10.0,M,,"));
  EXPECT_THAT(log.TimesNs(), ElementsAre(Seconds(43200).ns, Seconds(43203).ns));
  EXPECT_THAT(log.report.first_skips,
              ElementsAre("log:3: the GPGGA sentence has a wrong checksum",
                          "log:4: the GPGGA sentence is cut short",
                          "log:5: the GPGGA sentence has no checksum",
                          "log:6: the GPGGA sentence has an impossible position"));
}

TEST(Nmea, CommentsAreSkippedButAHashInBinaryIsNoComment) {
  EXPECT_THAT(Nmea("# such as " + Gga("110000") + "\xB5\x62\n#\x01$\x02" + Gga("120000")).TimesNs(),
              ElementsAre(Seconds(43200).ns));
}

TEST(Nmea, MakersSentencesAreNotMistakenForStandardOnes) {
  EXPECT_THAT(Nmea(Sentence("PGRMC,120000,A,1000.0000,N,02000.0000,E,0.0,,010124,,")).readings,
              IsEmpty());
}

TEST(Nmea, FlushGivesUpTheOpenEpochOnlyOnce) {
  const std::unique_ptr<Decoder> decoder = MakeNmeaDecoder("port");
  Readings readings;
  ASSERT_THAT(decoder->Feed(Gga("120000"), readings), IsOk());
  EXPECT_THAT(readings, IsEmpty());
  ASSERT_THAT(decoder->Flush(readings), IsOk());
  EXPECT_THAT(readings, SizeIs(1));
  EXPECT_THAT(Decode(decoder, Rmc("120000", "010124")).readings, IsEmpty());
}

}  // namespace
}  // namespace afield

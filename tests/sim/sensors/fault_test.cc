#include "sim/sensors/fault.h"

#include <gmock/gmock.h>

#include <set>

#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::AllOf;
using ::testing::IsEmpty;
using ::testing::SizeIs;

Fault Parsed(const char* spec) { return ParseFaults(spec, 0).value().at(0); }
Time AtSecond(double s) { return Time{} + Seconds(s); }

TEST(FaultSpec, ReadsEveryPart) {
  const Fault fault = Parsed("player2/gun:delay=80ms/5%@10..12.5/60");
  EXPECT_EQ(fault.kind, FaultKind::kDelay);
  EXPECT_EQ(fault.role, (Role{2, "gun"}));
  EXPECT_DOUBLE_EQ(fault.size, 0.08);
  EXPECT_DOUBLE_EQ(fault.chance, 0.05);
  EXPECT_EQ(fault.window.from, AtSecond(10));
  EXPECT_EQ(fault.window.to, AtSecond(12.5));
  EXPECT_EQ(fault.window.every, Seconds(60));
}

TEST(FaultSpec, TakesWhatPeopleType) {
  EXPECT_THAT(ParseFaults(" Loss = 5 % , head : LEAP=20 m @ 3s .. 5s, ", 0).value(), SizeIs(2));
  EXPECT_DOUBLE_EQ(Parsed("loss=0.25").chance, 0.25);
  EXPECT_DOUBLE_EQ(Parsed("leap=50cm").size, 0.5);
  EXPECT_DOUBLE_EQ(Parsed("clock_step=-2s").size, -2);
  EXPECT_DOUBLE_EQ(Parsed("clock_drift=+50ppm").size, 50e-6);
  EXPECT_DOUBLE_EQ(Parsed("magnet=80deg").size, Radians(80));
  EXPECT_DOUBLE_EQ(Parsed("leap=5%").size, 10);
  EXPECT_DOUBLE_EQ(Parsed("leap=5%").chance, 0.05);
  EXPECT_THAT(ParseFaults("", 0).value(), IsEmpty());
  EXPECT_THAT(ParseFaults("none", 0).value(), IsEmpty());
}

TEST(FaultSpec, AWindowMakesAFaultCertainUnlessItHasAChance) {
  EXPECT_EQ(Parsed("loss").chance, 0.1);
  EXPECT_EQ(Parsed("loss@1..2").chance, 1);
  EXPECT_EQ(Parsed("loss=50%@1..2").chance, 0.5);
}

TEST(FaultSpec, WindowsMayBeOpenOrRepeat) {
  EXPECT_FALSE(Parsed("nan@10").window.Contains(AtSecond(9.9)));
  EXPECT_TRUE(Parsed("nan@10").window.Contains(AtSecond(1e6)));
  EXPECT_TRUE(Parsed("nan@10..").window.Contains(AtSecond(10)));
  EXPECT_TRUE(Parsed("nan@..10").window.Contains(AtSecond(0)));
  EXPECT_FALSE(Parsed("nan@..10").window.Contains(AtSecond(10)));
  const FaultWindow window = Parsed("nan@10..12/60").window;
  EXPECT_TRUE(window.Contains(AtSecond(131)));
  EXPECT_FALSE(window.Contains(AtSecond(132)));
  EXPECT_EQ(window.OpenFor(AtSecond(131)), Seconds(5));
}

TEST(FaultSpec, ErrorsQuoteTheBadPartAndSayWhatIsValid) {
  const std::vector<std::array<const char*, 3>> cases{
      {"loss,los=5%", "\"los=5%\"", "loss, delay, duplicate"},
      {"loss=5", "\"5\"", "0% to 100%"},
      {"loss=nan", "\"nan\"", "0% to 100%"},
      {"loss=", "\"loss=\"", "0% to 100%"},
      {"delay=80", "\"80\"", "with its unit, as in delay=100ms"},
      {"delay=-1s", "\"-1s\"", "0ms to 60s"},
      {"leap=3s", "\"3s\"", "leap=10m"},
      {"magnet=90deg", "\"90deg\"", "-80deg to 80deg"},
      {"clock_drift=5ppm/5%", "no chance", "window"},
      {"freeze@10-12", "\"@10-12\"", "@10..12"},
      {"freeze@10/5", "\"@10/5\"", "@10..12/60"},
      {"freeze@", "\"@\"", "@10..12"},
      {"freeze@12..10", "freeze@12..10", "must end after"},
      {"freeze@1..5/2", "freeze@1..5/2", "before it repeats"},
      {"player99/gun:loss", "player99/gun", "16"},
      {"loss:0.1", "loss:0.1", "loss=0.1"},
      {"head:random", "head:random", "by itself"}};
  for (const auto& [spec, part, remedy] : cases) {
    EXPECT_THAT(ParseFaults(spec, 0), AllOf(FailsWith(part), FailsWith(remedy))) << spec;
  }
}

TEST(FaultSpec, RandomReachesEveryKindAndCanBeWrittenOut) {
  std::set<FaultKind> kinds;
  std::set<std::string> specs;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const std::vector<Fault> faults = ParseFaults("random", seed).value();
    for (const Fault& fault : faults) kinds.insert(fault.kind);
    const std::string spec = FaultSpecOf(faults);
    specs.insert(spec);
    EXPECT_EQ(FaultSpecOf(ParseFaults(spec, seed + 1).value()), spec);
  }
  EXPECT_THAT(kinds, SizeIs(10));
  EXPECT_THAT(specs, SizeIs(200));
}

}  // namespace
}  // namespace afield

// The sabre game, and builds of it with a planted bug each, on real players' recordings.
#include <gmock/gmock.h>

#include <set>

#include "afield/text.h"
#include "tests/support/program.h"

namespace afield {
namespace {

using ::testing::HasSubstr;

class SabreBuilds : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override { shell_(Cat("cp -r '", InSourceTree("games/sabre"), "'/* .")); }

  Outcome Run(int status, std::string_view command) const {
    const Outcome outcome = shell_(Cat("PATH='", InBuildTree("bin"), "':$PATH; ", command));
    EXPECT_EQ(outcome.status, status) << command << "\n" << outcome.out << outcome.err;
    return outcome;
  }
  void ImportWith(std::string_view build) const {
    Run(0, Cat(build, " import \"$DATA\"/vr/", GetParam(),
               ".csv --axes unity --level dojo.json -o play.mcap"));
  }

  Shell shell_;
};

TEST_F(SabreBuilds, ItsTraceMeetsItsExpectations) {
  Run(0, "sabre replay traces --check invariants --level dojo.json");
}

// Two notes that are cut in the other order come back with each other's numbers.
TEST_F(SabreBuilds, ARenumberedNoteIsNeitherALostCutNorAMistake) {
  AFIELD_NEEDS_REAL_DATA();
  Run(0,
      "head -700 \"$DATA\"/vr/beatsaber_1.csv >s.csv && sabre import s.csv --axes unity --level "
      "dojo.json -o s.mcap");
  shell_.folder.Write("late.json", R"({"afield_sensors": 1, "timing": {"latency_s": 0.02}})");
  EXPECT_EQ(
      At(Run(0, "sabre robustness s.mcap --event cut --sensors late.json --runs 4 --json").Json(),
         "agreement"),
      Value(1));

  shell_.folder.Write("never.json",
                      R"({"expect": [{"event": "cut", "object": "note150", "count": 0}]})");
  shell_.folder.Write("rig.json", R"({"afield_rig": 1, "streams": {"other": {"units": "cm"}}})");
  EXPECT_THAT(Run(0, "sabre explore s.mcap --seeds 1..2 --expect never.json --rig rig.json").err,
              HasSubstr("\"other\" does nothing"));
}

using RealPlayers = SabreBuilds;

TEST_P(RealPlayers, TunnellingShrinksToTheSwing) {
  AFIELD_NEEDS_REAL_DATA();
  ImportWith("sabre_tunnelling");
  const Value shrunk =
      Run(0, "sabre_tunnelling shrink play.mcap --against sabre -o swing.mcap --json").Json();
  EXPECT_GT(*At(shrunk, "before/samples").number(), 20'000);
  EXPECT_EQ(At(shrunk, "after/entities"), Value(1));

  const std::vector<Value> samples = Run(0, "sabre export swing.mcap samples").Lines();
  ASSERT_THAT(samples.size(), testing::AllOf(testing::Ge(2U), testing::Le(10U)));
  std::set<std::string> roles;
  for (const Value& sample : samples) roles.insert(*At(sample, "role").text());
  EXPECT_EQ(roles.size(), 1U);
  EXPECT_LT(*At(samples.back(), "t_s").number(), 0.5);

  Run(0, "sabre replay swing.mcap");
  Run(1, "sabre_tunnelling replay swing.mcap");
  // What is left is the bug, and not some other difference.
  shell_.folder.Write("cut.json", R"({"expect": [{"event": "cut", "count": 1}]})");
  Run(0, "sabre replay swing.mcap --check invariants --expect cut.json");
  Run(1, "sabre_tunnelling replay swing.mcap --check invariants --expect cut.json");
}

TEST_P(RealPlayers, DoubleCountIsCaughtByAnExpectationAlone) {
  AFIELD_NEEDS_REAL_DATA();
  ImportWith("sabre_double_count");
  Run(0, "sabre_double_count replay play.mcap");
  shell_.folder.Write("play.expect.json", R"({"expect": [
      {"event": "cut", "per": "object", "count": {"max": 1}}, {"event": "cut", "count": {"min": 20}}]})");
  EXPECT_THAT(Run(1, "sabre_double_count replay play.mcap").out, HasSubstr("times to note"));
  Run(0, "sabre replay play.mcap --check invariants");
}

INSTANTIATE_TEST_SUITE_P(Sabre, RealPlayers, testing::Values("beatsaber_1", "beatsaber_2"));

}  // namespace
}  // namespace afield

#include "sabre.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "afield/testing/generators.h"
#include "afield/testing/matchers.h"
#include "afield/testing/test_world.h"
#include "afield/testing/variations.h"

namespace {

using afield::HandSwing;
using afield::IsEvent;
using afield::IsNear;
using afield::Seconds;
using afield::TestWorld;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr afield::Vec3 kTargetM{1, 0, 1.4};
constexpr std::string_view kNote =
    R"({"entities": [{"class": "note", "position_m": [1, 0, 1.4]}]})";
constexpr std::string_view kBag = R"({"entities": [{"class": "bag", "position_m": [1, 0, 1.4]}]})";

TEST(Sabre, StruckBagSwingsAwayAndSettles) {
  TestWorld world(SabreGame(), kBag);
  world.Follow("gun", HandSwing{.middle = {kTargetM}, .speed_mps = 15}.Path());
  world.Play();
  EXPECT_THAT(world.events("struck"), ElementsAre(IsEvent("struck", "player1", "bag1")));
  const afield::EntityId bag = world.world().Find("bag1");
  EXPECT_GT(world.world().PoseOf(bag).position_m.y, 0.1);

  world.Wait(Seconds(25));
  EXPECT_THAT(world.world().PoseOf(bag).position_m, IsNear(kTargetM, 0.03));
  world.CheckRestoring();
}

TEST(Sabre, TrackerThatLeapsAcrossANoteCutsNothing) {
  TestWorld world(SabreGame(), kNote);
  world.Place("gun", {{0.4, -1, 1.4}});
  world.Wait(Seconds(1));
  world.Place("gun", {{0.4, 1, 1.4}});
  world.Wait(Seconds(1));
  EXPECT_THAT(world.events("cut"), IsEmpty());
}

RC_GTEST_PROP(Sabre, FastSwingThroughANoteCutsItOnce, ()) {
  TestWorld world(SabreGame(), kNote);
  world.SaveIfFailing("failures/swing.mcap");
  world.Follow("gun",
               (*afield::AnySwing({.area = {kTargetM, kTargetM}, .min_speed_mps = 3})).Path());
  world.Play();
  RC_ASSERT(world.events("cut").size() == 1U);
}

RC_GTEST_PROP(Sabre, NoNoteCountsTwiceWhateverTheTrackerDoes, ()) {
  static const afield::RecordedPlay drill("traces/drill.mcap");
  TestWorld world(SabreGame(), drill.level_json(), {.rig_json = drill.rig_json()});
  world.SaveIfFailing("failures/twice.mcap");
  world.Feed(drill.Varied(*afield::AnyVariation(drill)));
  world.Play();
  std::set<std::string> notes;
  for (const afield::Event& cut : world.events("cut"))
    RC_ASSERT(notes.insert(cut.object.name).second);
}

}  // namespace

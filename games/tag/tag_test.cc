#include "tag.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "afield/testing/generators.h"
#include "afield/testing/matchers.h"
#include "afield/testing/test_world.h"

namespace {

using afield::IsEvent;
using afield::Seconds;
using afield::TestWorld;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Tag, RunnerIsSafeOnlyAtABase) {
  TestWorld world(TagGame(), R"({"entities": [{"class": "base", "position_m": [10, 0, 0]}]})");
  world.Place("player1/head", {{0, 0, 1.7}});
  world.Place("player2/head", {{10, 0, 1.7}});
  world.Move("player1/head", {{14, 0, 1.7}}, Seconds(7));
  EXPECT_THAT(world.events("tagged"), IsEmpty());

  world.Move("player2/head", {{13.8, 0, 1.7}}, Seconds(2));
  EXPECT_THAT(world.events("tagged"), ElementsAre(IsEvent("tagged", "player1", "player2")));

  world.Wait(Seconds(5));
  world.CheckRestoring();
}

RC_GTEST_PROP(Tag, NobodyIsTaggedUnseen, ()) {
  const afield::TestArea yard{{-1, -1, 1.7}, {1, 1, 1.7}};
  TestWorld world(TagGame(), *afield::AnyLevel({.entity_classes = {"base"}}));
  world.SaveIfFailing("failures/unseen.mcap");
  world.Follow("player1/head", *afield::AnyPath({.area = yard}));
  world.Follow("player2/head", *afield::AnyPath({.area = yard, .dropouts = true}));
  world.Play();
  world.Wait(Seconds(4));
  for (const afield::Event& tag : world.events("tagged")) {
    RC_ASSERT(*tag.Get<double>("unseen_s") < 2);
  }
}

}  // namespace

// Time, roles and random streams.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>

#include "afield/random.h"
#include "afield/role.h"
#include "afield/time.h"
#include "core/base/state_visitors.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::Each;

TEST(TickRate, TicksOfAThirdOfASecondDoNotDrift) {
  constexpr TickRate kRate{3};
  EXPECT_EQ(kRate.StartOf(1).ns, 333'333'333);
  EXPECT_EQ(kRate.StartOf(2).ns, 666'666'666);
  EXPECT_EQ(kRate.StartOf(Tick{3} * 86'400 * 365), Time{} + Seconds(86'400 * 365));
}

RC_GTEST_PROP(TickRate, EveryNanosecondBelongsToExactlyOneTick, ()) {
  const TickRate rate{*rc::gen::inRange<int64_t>(1, 1001)};
  const Tick tick = *rc::gen::inRange<Tick>(0, 4'000'000'000);
  RC_ASSERT(rate.TickAt(rate.StartOf(tick)) == tick);
  RC_ASSERT(rate.TickAt(rate.EndOf(tick) - Duration{1}) == tick);
}

TEST(Time, SaturatesInsteadOfOverflowing) {
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  constexpr int64_t kLeast = std::numeric_limits<int64_t>::min();
  EXPECT_EQ(Seconds(1e300).ns, kMost);
  EXPECT_EQ(Seconds(-1e300).ns, kLeast);
  EXPECT_EQ(Seconds(std::nan("")).ns, 0);
  EXPECT_EQ((Time{kMost} + Seconds(1)).ns, kMost);
  EXPECT_EQ((Time{kLeast} - Time{kMost}).ns, kLeast);
  EXPECT_EQ(Seconds(-0.3).ns, -300'000'000);
}

TEST(Role, DefaultsToTheFirstPlayerAndPrintsInFull) {
  EXPECT_EQ(Role::Parse("gun")->ToString(), "player1/gun");
  EXPECT_EQ(Role::Parse("player16/marker/left-1")->ToString(), "player16/marker/left-1");
}

TEST(Role, RefusesWhatIsNoRole) {
  for (const char* text :
       {"", "player0/head", "player17/head", "player2/", "marker/", "a/b", "a b"}) {
    EXPECT_THAT(Role::Parse(text), FailsWith("is not a role")) << text;
  }
}

TEST(Random, FollowsThePublishedSequenceOfXoshiro256StarStar) {
  Random random;
  ASSERT_TRUE(RestoreState(std::array<uint64_t, 4>{1, 2, 3, 4},
                           [&random](StateVisitor& state) { random.Visit(state); }));
  for (const uint64_t expected : {11520ULL, 0ULL, 1509978240ULL, 1215971899390074240ULL}) {
    EXPECT_EQ(random.Bits(), expected);
  }
}

TEST(Random, StreamsDifferBySeedAndByName) {
  EXPECT_EQ(Random(1, "a").Bits(), Random(1, "a").Bits());
  EXPECT_NE(Random(1, "a").Bits(), Random(2, "a").Bits());
  EXPECT_NE(Random(1, "a").Bits(), Random(1, "b").Bits());
}

TEST(Random, DiceAreFairAndNormalsHaveTheirSpread) {
  constexpr int kDraws = 60'000;
  Random random(5, "test");
  std::array<double, 6> shares{};
  double within_one_sigma = 0;
  for (int i = 0; i < kDraws; ++i) {
    shares.at(static_cast<size_t>(random.Integer(-2, 3) + 2)) += 1.0 / kDraws;
    if (std::abs(random.Normal(10, 2) - 10) < 2) within_one_sigma += 1.0 / kDraws;
  }
  EXPECT_THAT(shares, Each(testing::DoubleNear(1.0 / 6, 0.006)));
  EXPECT_NEAR(within_one_sigma, 0.6827, 0.008);
}

}  // namespace
}  // namespace afield

#include "io/net/playout_clock.h"

#include "afield/random.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

TEST(PlayoutClock, RunsSmoothlyNearTheTopOfTheJitter) {
  PlayoutClock clock;
  Random random(1, "jitter");
  const Time epoch = Time{} + Seconds(1000);
  for (int step = 0; step < 2000; ++step) {
    const Time local = epoch + Milliseconds(10 * step);
    const Time before = clock.now();
    clock.Hear(Time{} + (local - epoch) - Milliseconds(45 + 60 * random.Uniform()), local);
    clock.AdvanceTo(local);
    if (step < 500) continue;
    ASSERT_NEAR((clock.now() - before).seconds(), 0.010, 0.00031);
    ASSERT_NEAR((local - epoch).seconds() - clock.now().seconds(), 0.095, 0.012);
  }
}

TEST(PlayoutClock, WaitsForAServerThatStalledAndNeverGoesBack) {
  PlayoutClock clock;
  for (int step = 0; step < 1000; ++step) {
    const Time local = Time{} + Milliseconds(10 * step);
    const Time before = clock.now();
    if (step < 100 || step >= 300) clock.Hear(local - Seconds(step < 100 ? 0 : 1), local);
    clock.AdvanceTo(local);
    ASSERT_GE(clock.now(), before);
  }
  EXPECT_NEAR(clock.now().seconds(), 8.99, 0.005);
}

}  // namespace
}  // namespace afield

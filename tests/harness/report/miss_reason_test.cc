#include "harness/report/miss_reason.h"

#include <gtest/gtest.h>

namespace afield {
namespace {

// Of a shot due north, which reaches 20 m.
std::string Explained(Event end, double usual_age_s = 0) {
  Event fired = Event("fired").With("from_m", Vec3{}).With("direction", kLeft).With("range_m", 20);
  fired.subject.name = end.subject.name = "player1";
  ShotPairer pairer;
  pairer.Take({}, fired);
  const ShotStory story = ExplainShot(pairer.Take({}, end).value(), end, usual_age_s);
  return std::string(story.verdict) + ": " + story.text;
}

Event MissOf(Vec3 target_m, double miss_m = 0.4) {
  Event missed = Event("shot_missed")
                     .With("target_m", target_m)
                     .With("distance_m", target_m.y)
                     .With("miss_m", miss_m);
  missed.object.name = "grunt";
  return missed;
}

TEST(MissReason, SidesAreAsTheShooterSeesThem) {
  EXPECT_EQ(Explained(MissOf({1, 10, 0})), "aim off: Passed 40 cm to the left of grunt at 10.0 m.");
  EXPECT_EQ(Explained(MissOf({0, 10, 1})), "aim off: Passed 40 cm below grunt at 10.0 m.");
  EXPECT_EQ(Explained(MissOf({-1, 10, -1})),
            "aim off: Passed 40 cm high and to the right of grunt at 10.0 m.");
}

TEST(MissReason, NamesWhatWasInTheWay) {
  EXPECT_EQ(Explained(MissOf({0, 10, 0}, 0).With("blocked_by", "library")),
            "blocked: Stopped by library on its way to grunt at 10.0 m.");
}

TEST(MissReason, ATargetBeyondReachOrFarOffTheLineIsNoFaultOfAim) {
  EXPECT_EQ(Explained(MissOf({0, 25, 0})),
            "out of range: Aimed at grunt at 25.0 m, but reaches only 20.0 m.");
  EXPECT_EQ(Explained(MissOf({9, 10, 0}, 9).With("stopped_by", "ground")),
            "no target: No target was near its path. It struck the ground.");
  EXPECT_EQ(Explained(Event("shot_missed")), "no target: No target was near its path.");
}

TEST(MissReason, AnAimIsStaleOnlyIfItIsOlderThanItsSensorUsuallyIs) {
  const Event missed = MissOf({1, 10, 0}).With("aim_age_s", 0.6);
  EXPECT_TRUE(Explained(missed, 0.01).starts_with("stale aim: "));
  EXPECT_TRUE(Explained(missed, 0.5).starts_with("aim off: "));
  EXPECT_TRUE(Explained(Event(missed).With("aim_quality", "lost")).starts_with("tracking lost: "));
}

}  // namespace
}  // namespace afield

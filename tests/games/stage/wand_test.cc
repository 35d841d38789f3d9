#include <algorithm>

#include "tests/games/stage/staging.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr uint32_t kGrabButton = 0;
constexpr uint32_t kAttractButton = 1;
constexpr uint32_t kRepelButton = 2;

// A ball lies on the ground 2 m east of the wand.
std::string WandLevel(std::vector<std::string> more = {}) {
  more.push_back(Ball({2, 0, 0.05}));
  return R"("settings": {"wand": {}}, )" + OnGround(more);
}

Choreography PointingEast() { return StillAt({kUp * 0.05}); }

TEST(Wand, PointsAtWhatItDwellsOn) {
  const auto sweeping = [](double rate_radps) {
    Studio studio(WandLevel());
    studio.Track("hand", [=](double t_s) {
      return Pose{kUp * 0.05,
                  Quat::FromYawPitchRoll(std::clamp((t_s - 1) * rate_radps, -1.0, 1.0))};
    });
    studio.RunUntil(2);
    return studio.Lines({"pointed_at", "pointed_away"});
  };
  EXPECT_THAT(sweeping(0.1), ElementsAre("pointed_at player1 ball", "pointed_away player1 ball"));
  EXPECT_THAT(sweeping(1), IsEmpty());
}

TEST(Wand, DoesNotReachThroughAWallOrTakeWhatIsNotGrabbable) {
  for (const std::string& obstacle :
       {Entity("surface", "wall", {1, 0, 0.1}, {BoxShape({0.2, 0.2, 0.2})}),
        Entity("actor", "anvil", {1, 0, 0.1},
               {BoxShape({0.2, 0.2, 0.2}), R"("grabbable": false)"})}) {
    Studio studio(WandLevel({obstacle}));
    studio.Track("hand", PointingEast());
    studio.Press("hand", kGrabButton, 1, 2);
    studio.RunUntil(3);
    EXPECT_THAT(studio.Lines({"pointed_at", "grabbed"}), IsEmpty());
  }
}

TEST(Wand, GrabsAtADistanceAndThrows) {
  Studio studio(WandLevel());
  studio.Track("hand",
               [](double t_s) { return Pose{kUp * (0.05 + 2 * std::max(t_s - 1.5, 0.0))}; });
  studio.Press("hand", kGrabButton, 1, 2.5);
  studio.RunUntil(2.5);
  EXPECT_THAT(studio.PositionOf("ball"), IsNear(Vec3{2, 0, 2.05}, 0.03));
  studio.RunUntil(2.7);
  EXPECT_NEAR(studio.PositionOf("ball").z, 2.05 + 2 * 2 / (2 * 9.81), 0.04);
  EXPECT_THAT(studio.Lines({"grabbed", "dropped"}),
              ElementsAre("grabbed player1 ball", "dropped player1 ball"));
}

TEST(Wand, AttractsToJustBeyondItsTipWhereTheActorCanBeGrabbed) {
  Studio studio(WandLevel());
  studio.Track("hand", [](double t_s) { return Pose{kUp * (t_s < 1.5 ? 0.05 : 0.6)}; });
  studio.Press("hand", kAttractButton, 1, 4.2);
  studio.Press("hand", kGrabButton, 4, 9);
  studio.RunUntil(3.9);
  EXPECT_THAT(studio.PositionOf("ball"), IsNear(Vec3{0.19, 0, 0.6}, 0.01));
  studio.RunUntil(5);
  EXPECT_EQ(studio.ModeOf("ball"), Mode::kHeld);
}

TEST(Wand, RepelsOnlyWhileTheButtonIsDown) {
  Studio studio(WandLevel());
  studio.Track("hand", PointingEast());
  studio.Press("hand", kRepelButton, 1, 2);
  studio.RunUntil(2);
  EXPECT_NEAR(studio["ball"].velocity_mps.x, 2, 0.1);
  studio.RunUntil(4);
  EXPECT_LT(studio["ball"].velocity_mps.x, 1.3);
  EXPECT_THAT(studio.Lines({"repelled"}), ElementsAre("repelled player1 ball"));
}

TEST(Wand, LetsGoOfAnActorThatIsDestroyed) {
  Studio studio(WandLevel());
  studio.Track("hand", PointingEast());
  studio.Press("hand", kGrabButton, 1, 9);
  studio.At(2, [](Stage& stage) { stage.Destroy(stage.world().Find("ball")); });
  studio.RunUntil(3);
  EXPECT_THAT(studio.Lines({"dropped"}), ElementsAre("dropped player1 ball"));
  EXPECT_EQ(studio.FindUnpaired(true), std::nullopt);
}

TEST(Wand, OfASecondPlayerCannotTakeWhatTheFirstHolds) {
  Studio studio(WandLevel());
  studio.Track("hand", PointingEast());
  studio.Track("player2/hand", StillAt({{2, -2, 0.05}, Quat::Facing(kLeft)}));
  studio.Press("hand", kGrabButton, 1, 2);
  studio.Press("player2/hand", kGrabButton, 1.5, 1.8);
  studio.Press("player2/hand", kGrabButton, 2.5, 3);
  studio.RunUntil(4);
  EXPECT_THAT(studio.Lines({"grabbed", "dropped"}),
              ElementsAre("grabbed player1 ball", "dropped player1 ball", "grabbed player2 ball",
                          "dropped player2 ball"));
}

}  // namespace
}  // namespace afield

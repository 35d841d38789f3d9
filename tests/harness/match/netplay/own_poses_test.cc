#include "core/world/own_poses.h"

#include "io/base/json.h"
#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

// The shared world has heard nothing from the player, whose play space the game has moved.
class OwnPosesTest : public testing::Test {
 protected:
  OwnPosesTest() {
    for (int i = 0; i < 10; ++i) shared_->Step({});
  }

  Time now() const { return shared_->world().now() + Milliseconds(3); }
  Sample Declared(StreamId stream, const char* part, std::string_view rig = "{}") const {
    return {stream,
            now(),
            {},
            StreamDeclaration{.name = part, .role = {1, part}, .rig = ParseJson(rig, "").value()}};
  }
  std::optional<TrackedPose> Drawn(const char* part) const {
    return own_.PoseOf({1, part}, now(), shared_->world().now());
  }

  std::unique_ptr<Simulation> shared_ =
      StartScript({.act = [](World& world) {
        world.SetPlaySpace(1, {{{10, 0, 0}, Quat::FromYawPitchRoll(kPi / 2)}});
      }}).value();
  OwnPoses own_{*shared_, RunSetup{}, 1};
};

TEST_F(OwnPosesTest, SampleShowsAtOnceInTheSharedPlaySpace) {
  EXPECT_FALSE(Drawn("head"));
  const uint64_t hash = shared_->hash();
  const std::vector<Sample> samples = {Declared(0, "head"),
                                       Declared(1, "gun"),
                                       {0, now(), {}, PoseSample{{1, 0, 1.6}, Quat{}}},
                                       {1, now(), {}, PoseSample{{2, 0, 1.2}, Quat{}}}};
  own_.Take(samples, now());
  const Pose head = Drawn("head").value_or(TrackedPose{}).world_from_body;
  const Pose gun = Drawn("gun").value_or(TrackedPose{}).world_from_body;
  EXPECT_LT(Distance(head.position_m, {10, 1, 1.6}), 1e-9);
  EXPECT_LT(Distance(gun.position_m, {10, 2, 1.2}), 1e-9);
  EXPECT_LT(Distance(gun.orientation * kForward, kLeft), 1e-9);
  EXPECT_FALSE(shared_->world().PoseAt({1, "gun"}, now()).has_position);
  EXPECT_EQ(shared_->hash(), hash);
}

TEST_F(OwnPosesTest, PlayersOwnRigApplies) {
  const std::vector<Sample> samples = {
      Declared(0, "head", R"({"afield_rig": 1, "streams": {"head": {"units": "cm"}}})"),
      {0, now(), {}, PoseSample{{100, 0, 160}, Quat{}}}};
  own_.Take(samples, now());
  const Pose head = Drawn("head").value_or(TrackedPose{}).world_from_body;
  EXPECT_LT(Distance(head.position_m, {10, 1, 1.6}), 1e-9);
}

}  // namespace
}  // namespace afield

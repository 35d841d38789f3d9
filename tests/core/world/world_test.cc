#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::Optional;
using Object = Value::Object;

const std::vector<HitCapsule> kBall = {{.radius_m = 0.5}};

// Runs each step's commands inside a tick.
class WorldTest : public testing::Test {
 protected:
  void Begin(const Value& level = Object{}) {
    simulation_ =
        StartScript({.act = [this](World& world) { std::exchange(next_, Nothing)(world); }}, level)
            .value();
  }
  void SetUp() override { Begin(); }
  void Do(std::function<void(World&)> commands) {
    next_ = std::move(commands);
    simulation_->Step({});
  }
  EntityId Spawn(const EntityDef& def) {
    EntityId id;
    Do([&](World& world) { id = world.Spawn(def); });
    return id;
  }
  void Wait(Tick ticks) {
    while (ticks-- > 0) simulation_->Step({});
  }
  const World& now() const { return simulation_->world(); }

  std::unique_ptr<Simulation> simulation_;

 private:
  static void Nothing(World& /*world*/) {}
  std::function<void(World&)> next_ = Nothing;
};

TEST_F(WorldTest, AHandleNeverMatchesTheEntityThatTakesItsSlot) {
  const EntityId first = Spawn({"thing"});
  Do([&](World& world) { world.Destroy(first); });
  const EntityId second = Spawn({"thing"});
  ASSERT_EQ(second.index, first.index);
  Do([&](World& world) {
    world.Move(first, {{9, 9, 9}});
    world.Destroy(first);
  });
  EXPECT_FALSE(now().Exists(first));
  EXPECT_EQ(now().NameOf(second), "thing2");
  EXPECT_EQ(now().PoseOf(second), Pose{});
}

TEST_F(WorldTest, NumberedNamesLeaveTheLevelsNamesFree) {
  Begin(Object{{"entities", Value::Array{Object{{"class", "thing"}, {"name", "thing1"}}}}});
  EXPECT_EQ(now().NameOf(Spawn({"thing"})), "thing2");
  EXPECT_EQ(now().NameOf(Spawn({"thing", "thing1"})), "thing1");
}

TEST_F(WorldTest, APlayerCannotBeDestroyed) {
  Do([](World& world) { world.Destroy(world.players()[0].entity); });
  EXPECT_EQ(now().ClassOf(now().Find("player1")), "player");
}

TEST_F(WorldTest, ATimedRayMeetsAGliderWhereItWasUpToHalfASecondAgo) {
  const EntityId ball = Spawn({"thing", "", {}, {}, kBall});
  Do([&](World& world) { world.Move(ball, {{10, 0, 1}}, {0, 10, 0}); });
  Wait(120);
  const auto ray_at = [this](double y_m, double ago_s) {
    return now().FirstHit(
        {.from_m = {0, y_m, 1}, .to_m = {20, y_m, 1}, .when = now().now() - Seconds(ago_s)});
  };
  EXPECT_THAT(ray_at(10, 0), Optional(Field(&CastHit::distance_m, testing::DoubleNear(9.5, 1e-3))));
  EXPECT_FALSE(ray_at(7, 0));
  EXPECT_THAT(ray_at(7, 0.3), Optional(Field(&CastHit::entity, ball)));
  EXPECT_FALSE(ray_at(1, 0.9));
  EXPECT_TRUE(ray_at(5, 0.9));
}

TEST_F(WorldTest, HistoryOfAnEntityMovedEveryTickIsExactAndBounded) {
  const EntityId ball = Spawn({"thing"});
  const auto walk = [&](int ticks) {
    while (ticks-- > 0) {
      Do([&](World& world) { world.Move(ball, {{static_cast<double>(world.tick()), 0, 0}}); });
    }
    return simulation_->Describe().size();
  };
  const size_t fields = walk(120);
  EXPECT_EQ(walk(600), fields);
  EXPECT_EQ(now().PoseOf(ball, now().level().rate.EndOf(700)).position_m.x, 700);
}

TEST_F(WorldTest, ARayInThePastMeetsTheShapeOfThatTime) {
  const EntityId ball = Spawn({"thing", "", {{5, 0, 1}}, {}, kBall});
  const Time standing = now().now();
  Do([&](World& world) { world.SetHitShapes(ball, {}); });
  EXPECT_FALSE(now().FirstHit({.from_m = {0, 0, 1}, .to_m = {9, 0, 1}}));
  EXPECT_TRUE(now().FirstHit({.from_m = {0, 0, 1}, .to_m = {9, 0, 1}, .when = standing}));
}

TEST_F(WorldTest, TheNearestThingIsHitAndTiesGoToTheLowerHandle) {
  Begin(Object{
      {"geometry", Value::Array{Object{{"box_m", Vec3{2, 2, 2}}, {"position_m", Vec3{9, 0, 1}}}}}});
  const EntityId first = Spawn({"thing", "", {{5, 0, 1}}, {}, kBall});
  const EntityId twin = Spawn({"thing", "", {{5, 0, 1}}, {}, kBall});
  EXPECT_EQ(now().FirstHit({.from_m = {0, 0, 1}, .to_m = {20, 0, 1}})->entity, first);
  EXPECT_EQ(now().FirstHit({.from_m = {0, 0, 1}, .to_m = {20, 0, 1}, .ignore = first})->entity,
            twin);
  const std::optional<CastHit> wall = now().FirstHit({.from_m = {20, 0, 1}, .to_m = {0, 0, 1}});
  EXPECT_EQ(wall->entity, EntityId{});
  EXPECT_THAT(wall->point_m, IsNear(Vec3{10, 0, 1}, 1e-3));
  EXPECT_NEAR(now().FloorBelow({9, 0.3, 7}).value(), 2, 1e-3);
  EXPECT_NEAR(now().FloorBelow({0, 0, 0}).value(), 0, 1e-3);
}

TEST_F(WorldTest, ANanCommandDoesNothingAndBreaksAnInvariantForThatTick) {
  const EntityId thing = Spawn({"thing"});
  Do([&](World& world) { world.Move(thing, {{std::nan(""), 0, 0}}); });
  EXPECT_EQ(now().PoseOf(thing), Pose{});
  EXPECT_THAT(simulation_->CheckInvariants(),
              ElementsAre(Field(&Violation::invariant, "sound_commands")));
  Wait(1);
  EXPECT_THAT(simulation_->CheckInvariants(), IsEmpty());
}

TEST_F(WorldTest, AnUndeclaredEventOrFieldBreaksAnInvariant) {
  for (const Event& event :
       {Event("pong"), Event("ping").With("m", 1), Event("ping").With("n", std::nan(""))}) {
    Do([&](World& world) { world.Raise(event); });
    EXPECT_THAT(simulation_->CheckInvariants(),
                ElementsAre(Field(&Violation::invariant, "sound_events")));
  }
}

TEST_F(WorldTest, AnEventKeepsTheNameOfAnEntityThatIsGone) {
  const EntityId thing = Spawn({"thing"});
  Do([&](World& world) {
    world.Raise(Event("ping", world.players()[0].entity, thing));
    world.Destroy(thing);
  });
  ASSERT_EQ(simulation_->events().size(), 1);
  EXPECT_THAT(simulation_->events()[0], IsEvent("ping", "player1", "thing1"));
}

}  // namespace
}  // namespace afield

#include "tag.h"

#include <algorithm>

namespace {

using afield::EntityId;
using afield::TrackedPose;
using afield::World;

constexpr std::string_view kContent = R"({"reach_m": 1.0, "head_start_s": 3.0})";

double Apart(afield::Vec3 a_m, afield::Vec3 b_m) { return Length(Horizontal(a_m - b_m)); }

class Tag : public afield::Game {
 public:
  explicit Tag(const afield::GameSetup& setup)
      : reach_m_(setup.content["reach_m"].Number({0, 10})),
        head_start_(afield::Seconds(setup.content["head_start_s"].Number({0, 60}))) {
    for (const afield::LevelEntity& base : setup.entities) {
      bases_.push_back({base.pose.position_m, base.properties["radius_m"].NumberOr(2, {0, 100})});
    }
  }

  void Act(World& world) override {
    if (world.now() < chase_from_) return;
    const TrackedPose chaser = world.PoseAt({it_, "head"}, world.now());
    for (const afield::Player& player : world.players()) {
      const TrackedPose runner = world.PoseAt({player.number, "head"}, world.now());
      if (player.number == it_ || !CanTag(chaser, runner)) continue;
      const EntityId tagger = world.Find("player" + std::to_string(it_));
      world.Raise(afield::Event("tagged", tagger, player.entity)
                      .With("unseen_s", std::max(chaser.age, runner.age).seconds()));
      it_ = player.number;
      chase_from_ = world.now() + head_start_;
      return;
    }
  }

  void Present(const World& /*world*/, const afield::Viewer& viewer,
               afield::Scene& scene) const override {
    scene.hud.push_back({.text = viewer.player == it_ ? "You are it" : "Run"});
    for (const Base& base : bases_) {
      scene.points.push_back({.kind = afield::PointOfInterest::Kind::kGoal,
                              .position_m = base.centre_m,
                              .radius_m = base.radius_m});
    }
  }

  void Visit(afield::StateVisitor& state) override {
    state.Field("it", it_);
    state.Field("chase_from", chase_from_);
  }

  std::optional<std::string> WhyNobodyIsIt(const World& world) const {
    for (const afield::Player& player : world.players()) {
      if (player.number == it_) return std::nullopt;
    }
    return "player " + std::to_string(it_) + " is not playing";
  }

 private:
  struct Base {
    afield::Vec3 centre_m;
    double radius_m = 0;
  };

  bool CanTag(const TrackedPose& chaser, const TrackedPose& runner) const {
    if (!chaser.has_position || !runner.has_position) return false;
    if (std::max(chaser.age, runner.age) > afield::Seconds(1.5)) return false;
    const afield::Vec3 runner_m = runner.world_from_body.position_m;
    for (const Base& base : bases_) {
      if (Apart(runner_m, base.centre_m) <= base.radius_m) return false;
    }
    return Apart(runner_m, chaser.world_from_body.position_m) <= reach_m_;
  }

  // From the content and the level, so not state.
  double reach_m_;
  afield::Duration head_start_;
  std::vector<Base> bases_;

  int it_ = 1;
  afield::Time chase_from_;
};

}  // namespace

afield::GameDefinition TagGame() {
  const auto somebody_is_it = [](const afield::Game& game, const World& world) {
    return static_cast<const Tag&>(game).WhyNobodyIsIt(world);
  };
  return {.name = "tag",
          .revision = 1,
          .content_json = kContent,
          .vocabulary = {.events = {{"tagged", {"unseen_s"}}}, .entity_classes = {"base"}},
          .create = [](const afield::GameSetup& setup) { return std::make_unique<Tag>(setup); },
          .invariants = {{"somebody_is_it", somebody_is_it}}};
}

#include "sabre.h"

#include <algorithm>
#include <array>
#include <utility>

namespace {

using afield::EntityId;
using afield::Event;
using afield::kForward;
using afield::kUp;
using afield::Pose;
using afield::StateVisitor;
using afield::Time;
using afield::Vec3;
using afield::World;

constexpr std::string_view kContent =
    R"({"blade_m": 0.9, "note_m": 0.12, "cut_mps": 2, "returns_s": 0.5, "blow_kg": 1.5})";
constexpr double kBladeRadiusM = 0.01;
constexpr double kHardestBlowMps = 30;
constexpr double kChainM = 1;  // From a bag's centre up to its hook.

class Sabre : public afield::Game {
 public:
  explicit Sabre(const afield::GameSetup& setup)
      : blade_m_(setup.content["blade_m"].Number({0.1, 2})),
        note_m_(setup.content["note_m"].Number({0.01, 1})),
        cut_mps_(setup.content["cut_mps"].Number({0, 100})),
        returns_(afield::Seconds(setup.content["returns_s"].Number({0.1, 60}))),
        blow_kg_(setup.content["blow_kg"].Number({0, 10})) {
    for (const afield::LevelEntity& entity : setup.entities) {
      placed_.push_back({entity.entity_class, entity.name, entity.pose});
    }
  }

  void Start(World& world) override {
    for (const afield::EntityDef& entity : placed_) {
      if (entity.entity_class == "note") SpawnNote(world, entity.pose);
      if (entity.entity_class == "bag") HangBag(world, entity);
    }
  }

  void Act(World& world) override {
    std::erase_if(fading_, [&](const auto& entry) {
      const auto& [note, cut_at] = entry;
      if (world.now() < cut_at + returns_) return false;
      SpawnNote(world, world.PoseOf(note));
      world.Destroy(note);
      return true;
    });
    for (Blade& blade : blades_) Sweep(world, blade);
  }

  void Present(const World& world, const afield::Viewer& /*viewer*/,
               afield::Scene& scene) const override {
    scene.hud.push_back({.label = "Score", .text = std::to_string(score_)});
    for (const EntityId id : world.bodies().ids()) {
      if (fading_.contains(id)) continue;
      const Pose pose = world.PoseOf(id);
      scene.models.push_back(
          {.entity = id, .pose = pose, .shape = &world.bodies().DefOf(id)->shape});
      if (world.ClassOf(id) == "bag")
        scene.lines.push_back({pose.position_m, pose * (kUp * kChainM)});
    }
    for (const Blade& blade : blades_) {
      if (!blade.grip) continue;
      scene.lines.push_back({blade.grip->position_m, *blade.grip * (kForward * blade_m_),
                             blade.colour, 2 * kBladeRadiusM});
    }
  }

  void Visit(StateVisitor& state) override {
    state.Field("score", score_);
    state.Field("fading", fading_);
    for (Blade& blade : blades_) state.Field(blade.side, blade.grip);
  }

 private:
  struct Blade {
    std::string side;
    afield::Role role;
    afield::Colour colour;
    std::optional<Pose> grip{};  // As of the last tick, while it is tracked.
  };

  void SpawnNote(World& world, const Pose& spot) const {
    const afield::BodyDef body{.shape = {{afield::Box{{note_m_, note_m_, note_m_}}}},
                               .motion = afield::Motion::kStatic};
    world.Spawn({.entity_class = "note", .pose = spot, .body = body});
  }

  static void HangBag(World& world, afield::EntityDef bag) {
    bag.body = {.shape = {{afield::Capsule{.radius_m = 0.18, .height_m = 1}}},
                .mass_kg = 30,
                .drag_per_s = 0.5};
    world.bodies().Join({.kind = afield::JointKind::kBall,
                         .body = world.Spawn(bag),
                         .anchor_m = bag.pose * (kUp * kChainM)});
  }

  // A fast blade moves by more than a note's width in a tick, so all of its way there is tested.
  void Sweep(World& world, Blade& blade) {
    const afield::TrackedPose hand = world.PoseAt(blade.role, world.now());
    const std::optional<Pose> before = std::exchange(blade.grip, std::nullopt);
    if (!hand.has_position || !hand.tracked()) return;
    blade.grip = hand.world_from_body;
    // A tracker that finds itself again leaps, and the blade did not go that way.
    if (!before || hand.continuous_since > world.level().rate.StartOf(world.tick())) return;

    const afield::Swing swing{
        .blade = afield::Capsule{.radius_m = kBladeRadiusM, .height_m = blade_m_},
        .grip_from_blade = {kForward * (blade_m_ / 2), afield::Quat::Between(kUp, kForward)},
        .from = *before,
        .to = *blade.grip};
    const double tip_mps = Length(hand.VelocityOf(kForward * blade_m_));
    if (tip_mps < cut_mps_) return;
    for (const afield::SwingHit& hit : world.HitsAlong(swing)) {
      const auto raise = [&](std::string_view name) {
        world.Raise(Event(name, world.EntityOf(1), hit.entity)
                        .With("side", blade.side)
                        .With("speed_mps", tip_mps));
      };
      if (world.ClassOf(hit.entity) == "note" && !fading_.contains(hit.entity)) {
        raise("cut");
        ++score_;
        fading_[hit.entity] = world.now();
      } else if (world.ClassOf(hit.entity) == "bag" && hit.fraction > 0) {
        raise("struck");
        const Vec3 blow_mps =
            Normalized(hit.velocity_mps) * std::min(hit.speed_mps(), kHardestBlowMps);
        world.bodies().ApplyImpulse(hit.entity, blow_mps * blow_kg_, hit.point_m);
      }
    }
  }

  // From the content and the level, so not state.
  double blade_m_;
  double note_m_;
  double cut_mps_;
  afield::Duration returns_;
  double blow_kg_;
  std::vector<afield::EntityDef> placed_;

  int score_ = 0;
  std::map<EntityId, Time> fading_;                                    // When each was cut.
  std::array<Blade, 2> blades_{{{"left", {1, "hand"}, {1, 0.2, 0.2}},  //
                                {"right", {1, "gun"}, {0.2, 0.5, 1}}}};
};

std::optional<std::string> FindLooseBag(const World& world) {
  for (const EntityId id : world.bodies().ids()) {
    for (const afield::JointId joint : world.bodies().JointsOf(id)) {
      const Vec3 hook_m = world.bodies().JointDefOf(joint)->anchor_m;
      const double gap_m = Distance(world.PoseOf(id) * (kUp * kChainM), hook_m);
      if (gap_m > 0.05) return "a bag is " + std::to_string(gap_m) + " m from its hook";
    }
  }
  return std::nullopt;
}

}  // namespace

afield::GameDefinition SabreGame() {
  const auto bags_hang = [](const afield::Game& /*game*/, const World& world) {
    return FindLooseBag(world);
  };
  return {
      .name = "sabre",
      .revision = 1,
      .content_json = kContent,
      .vocabulary = {.events = {{"cut", {"side", "speed_mps"}}, {"struck", {"side", "speed_mps"}}},
                     .entity_classes = {"note", "bag"},
                     .texts = {{"side", {"left", "right"}}}},
      .create = [](const afield::GameSetup& setup) { return std::make_unique<Sabre>(setup); },
      .invariants = {{"bags_hang", bags_hang}}};
}

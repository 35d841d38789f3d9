#include "afield/simulation.h"
#include "tests/bench/physics/pen.h"

namespace afield {
namespace {

class PenGame final : public Game {
 public:
  explicit PenGame(const Pen& pen) : pen_(pen) {}

  void Start(World& world) override {
    if (!pen_.scan.triangles.empty()) world.ReplaceGeometry(pen_.scan);
    world.Spawn({.entity_class = "paddle", .body = pen_.paddle});
    std::vector<EntityId> ids;
    ids.reserve(pen_.items.size());
    for (const Pen::Item& item : pen_.items) {
      ids.push_back(
          world.Spawn({.entity_class = "body", .pose = {item.position_m}, .body = item.def}));
    }
    for (const Pen::Link& link : pen_.links) {
      JointDef joint{.kind = link.hinge_axis ? JointKind::kHinge : JointKind::kBall,
                     .body = ids[link.item],
                     .other = link.to_world ? EntityId{} : ids[link.item - 1],
                     .anchor_m = link.anchor_m,
                     .axis = link.hinge_axis.value_or(kUp)};
      if (link.hinge_axis) joint.limits = {-Pen::kHingeLimitRad, Pen::kHingeLimitRad};
      world.bodies().Join(joint);
    }
  }
  void Visit(StateVisitor& /*state*/) override {}

 private:
  const Pen& pen_;
};

class SimulationRun final : public PenRun {
 public:
  explicit SimulationRun(const Pen& pen) : pen_(pen) {
    const GameDefinition game{.name = "pen", .create = [&pen](const GameSetup& /*setup*/) {
                                return std::make_unique<PenGame>(pen);
                              }};
    const Value level = Value::Object{{"afield_level", 1},
                                      {"game", "pen"},
                                      {"ground_m", false},
                                      {"gravity_mps2", pen.gravity_mps2}};
    simulation_ = Simulation::Create(game, {.game = "pen", .level = level}).value();
    samples_ = {{0, {}, {}, StreamDeclaration{"paddle", pen.paddle.follows.value_or(Role{})}},
                {1, {}, {}, StreamDeclaration{"head"}}};
  }

  void Step() override {
    const Time now = TickRate{}.StartOf(simulation_->ticks());
    const Pose paddle = pen_.PaddleAt(now);
    samples_.push_back({0, now, {}, PoseSample{paddle.position_m, paddle.orientation}});
    samples_.push_back({1, now, {}, PoseSample{paddle * Vec3{1, 0, 1.4}, paddle.orientation}});
    simulation_->Step(samples_);
    samples_.clear();
    events_ += simulation_->events().size();
  }
  std::vector<BodyState> States() const override {
    const Bodies& bodies = simulation_->world().bodies();
    std::vector<BodyState> states;
    for (const EntityId id : bodies.ids().subspan(1)) {
      states.push_back(bodies.StateOf(id).value_or(BodyState{}));
    }
    return states;
  }
  size_t CountEvents() const override { return events_; }
  uint64_t hash() const override { return simulation_->hash(); }

 private:
  const Pen& pen_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Sample> samples_;
  size_t events_ = 0;
};

}  // namespace

std::unique_ptr<PenRun> RunOnSimulation(const Pen& pen) {
  return std::make_unique<SimulationRun>(pen);
}

}  // namespace afield

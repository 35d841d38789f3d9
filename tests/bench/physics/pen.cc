#include "tests/bench/physics/pen.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "afield/simulation.h"
#include "core/physics/physics.h"

namespace afield {
namespace {

constexpr double kBodySizeM = 0.2;
constexpr double kPaddleTipMps = 1;
constexpr int kLayers = 3;

size_t CountAwakeIn(const Bodies& bodies) {
  const auto awake = [&bodies](EntityId id) {
    return bodies.DefOf(id)->motion == Motion::kDynamic &&
           bodies.StateOf(id).value_or(BodyState{}).awake;
  };
  return static_cast<size_t>(std::count_if(bodies.ids().begin(), bodies.ids().end(), awake));
}

class PhysicsRun final : public PenRun {
 public:
  explicit PhysicsRun(const Pen& pen)
      : pen_(pen),
        level_{.gravity_mps2 = pen.gravity_mps2, .ground_m = std::nullopt},
        physics_(Physics::Create(level_)) {
    physics_->Add(kPaddle,
                  {.shape = pen.paddle.shape, .motion = Motion::kKinematic, .restitution = 1},
                  pen.PaddleAt({}));
    uint32_t index = kPaddle.index;
    for (Pen::Item item : pen.items) {
      item.def.category = Category::kNone;
      physics_->Add({++index, 1}, item.def, {item.position_m});
    }
  }

  void Step() override {
    physics_->Move(kPaddle, pen_.PaddleAt(level_.rate.EndOf(tick_++)));
    physics_->Step();
  }
  size_t CountAwake() const override { return CountAwakeIn(*physics_); }

 private:
  static constexpr EntityId kPaddle{0, 1};

  const Pen& pen_;
  Level level_;
  std::unique_ptr<Physics> physics_;
  Tick tick_ = 0;
};

class PenGame final : public Game {
 public:
  explicit PenGame(const Pen& pen) : pen_(pen) {}

  void Start(World& world) override {
    world.Spawn({.entity_class = "paddle", .body = pen_.paddle});
    for (const Pen::Item& item : pen_.items) {
      world.Spawn({.entity_class = "body", .pose = {item.position_m}, .body = item.def});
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
  size_t CountAwake() const override { return CountAwakeIn(simulation_->world().bodies()); }
  size_t CountEvents() const override { return events_; }
  uint64_t hash() const override { return simulation_->hash(); }

 private:
  const Pen& pen_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Sample> samples_;
  size_t events_ = 0;
};

}  // namespace

Pen::Pen(Kind kind, int bodies) : gravity_mps2(kind == Kind::kGas ? 0 : 9.81) {
  const int layers = kind == Kind::kAsleep ? 1 : kLayers;
  const double pitch_m = kBodySizeM * (kind == Kind::kHeap ? 1.15 : 1.8);
  const int row = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(bodies) / layers)));
  side_m = (row + 1) * pitch_m;
  const double height_m = (kLayers + 1) * pitch_m;
  if (kind == Kind::kAsleep) paddle_height_m = height_m / 2;
  paddle = {.shape = {{Box{{side_m * 0.7, 0.1, 0.1}}}},
            .motion = Motion::kKinematic,
            .restitution = 1,
            .category = Category::kMarker,
            .follows = Role{1, "marker/paddle"}};

  const BodyDef wall{.shape = {{Box{Vec3{1, 1, 1} * 2 * std::max(side_m, height_m)}}},
                     .motion = Motion::kStatic,
                     .friction = 1,
                     .restitution = 1,
                     .category = Category::kSurface};
  const double half_wall_m = std::max(side_m, height_m);
  for (const Vec3 outward : {kForward, -kForward, kLeft, -kLeft}) {
    items.push_back({wall, outward * (half_wall_m + side_m / 2)});
  }
  items.push_back({wall, kUp * -half_wall_m});
  items.push_back({wall, kUp * (half_wall_m + height_m)});

  Random random(1, "pen");
  const std::array<Primitive, 2> shapes = {Box{Vec3{1, 1, 1} * kBodySizeM}, Sphere{kBodySizeM / 2}};
  for (int i = 0; i < bodies; ++i) {
    BodyDef actor{
        .shape = {{shapes[random.Bits() % 2]}},
        .friction = kind == Kind::kGas ? 0 : 0.6,
        .restitution = kind == Kind::kGas ? 0.95 : 0,
        .velocity_mps = {random.Normal(0, 0.5), random.Normal(0, 0.5), random.Normal(0, 0.5)},
        .spin_drag_per_s = 0,
        .category = Category::kActor};
    const int layer = i / (row * row);
    const int line = i / row % row;
    Vec3 cell{i % row - (row - 1) / 2.0, line - (row - 1) / 2.0, layer + 1.2};
    if (kind == Kind::kAsleep) {
      actor.velocity_mps = {};
      cell.z = kBodySizeM / 2 / pitch_m;
    }
    items.push_back({actor, cell * pitch_m});
  }
}

Pose Pen::PaddleAt(Time time) const {
  return {kUp * paddle_height_m,
          Quat::FromYawPitchRoll(time.seconds() * kPaddleTipMps / (side_m * 0.35))};
}

std::unique_ptr<PenRun> RunOnPhysics(const Pen& pen) { return std::make_unique<PhysicsRun>(pen); }

std::unique_ptr<PenRun> RunOnSimulation(const Pen& pen) {
  return std::make_unique<SimulationRun>(pen);
}

}  // namespace afield

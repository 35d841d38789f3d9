#include "tests/planted/planted_games.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <utility>

namespace afield {
namespace {

Vec3 PositionOf(const World& world, const char* part) {
  return world.PoseAt({.part = part}, world.now()).world_from_body.position_m;
}

class Odometer final : public Game {
 public:
  Odometer(const GameSetup& /*setup*/, bool buggy) : buggy_(buggy) {}

  void Act(World& world) override {
    const Vec3 here_m = Horizontal(PositionOf(world, "head"));
    walked_m_ += Distance(here_m, std::exchange(last_m_, here_m));
    score_ = SaturatingCast(walked_m_);
  }
  void Visit(StateVisitor& state) override {
    state.Field("last_m", last_m_);
    state.Field("score", score_);
    if (!buggy_) state.Field("walked_m", walked_m_);
  }

 private:
  bool buggy_;
  Vec3 last_m_;
  double walked_m_ = 0;
  int64_t score_ = 0;
};

class Dice final : public Game {
 public:
  Dice(const GameSetup& setup, bool buggy) : buggy_(buggy), seed_(setup.seed) {}

  void Act(World& world) override {
    if ((world.tick() + 1) % world.level().rate.hz != 0) return;
    const int64_t when =
        buggy_ ? std::chrono::system_clock::now().time_since_epoch().count() : world.now().ns;
    roll_ = Random(seed_ + static_cast<uint64_t>(when), "dice").Uniform();
  }
  void Visit(StateVisitor& state) override { state.Field("roll", roll_); }

 private:
  bool buggy_;
  uint64_t seed_;
  double roll_ = 0;
};

class Coins final : public Game {
 public:
  Coins(const GameSetup& setup, bool buggy) : buggy_(buggy) {
    for (const LevelEntity& coin : setup.entities) defs_.push_back({"coin", coin.name, coin.pose});
  }

  void Start(World& world) override {
    for (const EntityDef& def : defs_) lying_.push_back(world.Spawn(def));
  }
  void Act(World& world) override {
    std::erase_if(lying_, [&](EntityId coin) { return PickUp(world, coin); });
  }
  void Visit(StateVisitor& state) override {
    state.Field("lying", lying_);
    state.Field("purse", purse_);
  }

  std::optional<std::string> Miscount() const {
    if (purse_ + lying_.size() == defs_.size()) return std::nullopt;
    return std::to_string(purse_ + lying_.size()) + " coins of " + std::to_string(defs_.size());
  }

 private:
  bool PickUp(World& world, EntityId coin) {
    bool taken = false;
    for (const char* part : {"head", "hand"}) {
      if (taken && !buggy_) break;
      if (Length(Horizontal(PositionOf(world, part) - world.PoseOf(coin).position_m)) > 1) continue;
      world.Raise(Event("picked_up", world.players()[0].entity, coin));
      ++purse_;
      taken = true;
    }
    if (taken) world.Destroy(coin);
    return taken;
  }

  bool buggy_;
  std::vector<EntityDef> defs_;
  std::vector<EntityId> lying_;
  uint64_t purse_ = 0;
};

class Darts final : public Game {
 public:
  Darts(const GameSetup& /*setup*/, bool buggy) : buggy_(buggy) {}

  void Act(World& world) override {
    for (const Action& action : world.actions()) {
      if (action.pressed) dart_ = world.PoseAt(action.role, action.time).world_from_body;
    }
    if (!dart_) return;
    constexpr double kSpeedMps = 60;
    constexpr double kLengthM = 0.15;
    constexpr double kRangeM = 40;
    const Vec3 ahead = dart_->orientation * kForward;
    const Vec3 before_m = dart_->position_m;
    const Vec3 tip_m = dart_->position_m += ahead * kSpeedMps * world.level().rate.period_s();
    const bool struck =
        world.FirstHit({buggy_ ? tip_m - ahead * kLengthM : before_m, tip_m}).has_value();
    if (!struck && Length(tip_m) < kRangeM) return;
    world.Raise(Event(struck ? "struck" : "flew_off"));
    dart_.reset();
  }
  void Visit(StateVisitor& state) override { state.Field("dart", dart_); }

 private:
  bool buggy_;
  std::optional<Pose> dart_;
};

class Trail final : public Game {
 public:
  Trail(const GameSetup& /*setup*/, bool buggy) : buggy_(buggy) {}

  void React(World& /*world*/, const Event& event) override {
    if (event.name == "tracking_lost") head_m_.reset();
  }
  void Act(World& world) override {
    if (world.PoseAt({}, world.now()).tracked()) head_m_ = PositionOf(world, "head");
    if (!head_m_ && (!buggy_ || !crumb_m_)) return;
    if (crumb_m_ && Distance(head_m_.value(), *crumb_m_) < 5) return;
    crumb_m_ = head_m_;
    world.Raise(Event("dropped_crumb", world.players()[0].entity));
  }
  void Visit(StateVisitor& state) override {
    state.Field("head_m", head_m_);
    state.Field("crumb_m", crumb_m_);
  }

 private:
  bool buggy_;
  std::optional<Vec3> head_m_;
  std::optional<Vec3> crumb_m_;
};

class Trap final : public Game {
 public:
  Trap(const GameSetup& /*setup*/, bool armed) : armed_(armed) {}

  void Act(World& world) override {
    for (const Sample& sample : world.samples()) {
      const auto* command = std::get_if<Command>(&sample.payload);
      if (command == nullptr || !armed_) continue;
      if (command->name == "crash") std::raise(SIGSEGV);
      while (command->name == "hang") pause();
    }
  }
  void Visit(StateVisitor& /*state*/) override {}

 private:
  bool armed_;
};

template <typename Rules>
GameDefinition Planted(const char* name, Edition edition, const Vocabulary& vocabulary = {}) {
  return {.name = name, .vocabulary = vocabulary, .create = [edition](const GameSetup& setup) {
            return std::make_unique<Rules>(setup, edition == Edition::kBuggy);
          }};
}

}  // namespace

GameDefinition OdometerGame(Edition edition) { return Planted<Odometer>("odometer", edition); }

GameDefinition DiceGame(Edition edition) { return Planted<Dice>("dice", edition); }

GameDefinition CoinGame(Edition edition) {
  GameDefinition game =
      Planted<Coins>("coins", edition, {.events = {{"picked_up"}}, .entity_classes = {"coin"}});
  game.invariants = {{"coins_conserved", [](const Game& coins, const World& /*world*/) {
                        return static_cast<const Coins&>(coins).Miscount();
                      }}};
  return game;
}

GameDefinition DartGame(Edition edition) {
  return Planted<Darts>("darts", edition,
                        {.events = {{"struck"}, {"flew_off"}}, .actions = {"throw"}});
}

GameDefinition TrailGame(Edition edition) {
  return Planted<Trail>("trail", edition, {.events = {{"dropped_crumb"}}});
}

GameDefinition TrapGame(Edition edition) { return Planted<Trap>("trap", edition); }

}  // namespace afield

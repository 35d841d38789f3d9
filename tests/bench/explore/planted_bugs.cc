#include "tests/bench/explore/planted_bugs.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>

#include "harness/run/trace_run.h"
#include "io/host/recorder.h"

namespace afield {

// What a rule sees in one tick, and what it remembers.
class Moment {
 public:
  // Of the walker. Each is zero unless it ended in this tick.
  struct Mishaps {
    double outage_s = 0;
    double stall_s = 0;
    double leap_m = 0;
  };
  struct Memory {
    int64_t stage = 0;
    Time since{};
    double amount = 0;
    Random dice{};
    bool broken = false;

    void Visit(StateVisitor& state) {
      state.Field("stage", stage);
      state.Field("since", since);
      state.Field("amount", amount);
      state.Field("dice", dice);
      state.Field("broken", broken);
    }
  };

  Moment(World& world, Mishaps seen, Vec3 head_m, Memory& kept)
      : mishaps(seen), position_m(head_m), memory(kept), luck(kept.dice.Uniform()), world_(world) {}

  double now_s() const { return world_.now().seconds(); }
  double waited_s() const { return (world_.now() - memory.since).seconds(); }
  void Raise(Event event) { world_.Raise(std::move(event)); }
  void Advance(Event event) {
    ++memory.stage;
    memory.since = world_.now();
    Raise(std::move(event));
  }
  // Starts over if the next step has not come in time.
  void Expire(double limit_s) {
    if (memory.stage == 0 || waited_s() <= limit_s) return;
    memory.stage = 0;
    memory.amount = 0;
    Raise(Event("expired"));
  }

  Mishaps mishaps;
  Vec3 position_m;
  Memory& memory;
  double luck;  // From 0 to 1, and new in each tick.

 private:
  World& world_;
};

namespace {

bool FarLeap(Moment& now) { return now.mishaps.leap_m > 45; }
bool LongOutage(Moment& now) { return now.mishaps.outage_s > 3; }
bool LateStall(Moment& now) { return now.now_s() > 50 && now.mishaps.stall_s > 2; }
// No branch can find this one.
bool UnluckySeed(Moment& now) { return now.now_s() < 0.15 && now.luck < 0.03; }

// A long outage pauses the game, a leap then respawns the walker, and a stall then saves it.
bool Relay(Moment& now) {
  now.Expire(8);
  if (now.memory.stage == 0 && now.mishaps.outage_s > 2) {
    now.Advance(Event("paused"));
  } else if (now.memory.stage == 1 && now.mishaps.leap_m > 25) {
    now.Advance(Event("respawned"));
  }
  return now.memory.stage == 2 && now.mishaps.stall_s > 1;
}

// Each return of tracking rolls for loot, and one set of three items is fatal.
bool Loot(Moment& now) {
  if (now.mishaps.outage_s == 0) return false;
  if (now.luck > 0.1) {
    now.Raise(Event("looted").With("item", "coin"));
  } else {
    now.Advance(Event("looted").With("item", now.memory.stage == 0 ? "map" : "key"));
  }
  return now.memory.stage == 3;
}

// A leap, a stall, a leap and a stall, with a counter that has room for three.
bool Combo(Moment& now) {
  now.Expire(6);
  if (now.memory.stage % 2 == 0 ? now.mishaps.leap_m > 20 : now.mishaps.stall_s > 1.5) {
    now.Advance(Event("combo").With("length", now.memory.stage + 1));
  }
  return now.memory.stage == 4;
}

// Stalls heat an engine, which cools slowly. It takes three long ones to overflow it.
bool Boiler(Moment& now) {
  if (now.mishaps.stall_s < 1) return false;
  double& heat = now.memory.amount;
  heat = std::max(heat - 0.15 * now.waited_s(), 0.0) + now.mishaps.stall_s;
  now.Advance(Event("heated").With("heat", heat));
  return heat > 8.5;
}

// An outage at the east quay, a leap to the far west, and another outage.
bool Ferry(Moment& now) {
  now.Expire(15);
  if (now.memory.stage == 2) return now.mishaps.outage_s > 1.5;
  if (now.memory.stage == 0 && now.mishaps.outage_s > 0.5 && now.position_m.x > 3) {
    now.Advance(Event("boarded"));
  } else if (now.memory.stage == 1 && now.position_m.x < -20) {
    now.Advance(Event("landed"));
  }
  return false;
}

// Three events that are harmless in any other order. None tells how far the order has got.
bool Ritual(Moment& now) {
  constexpr std::array<const char*, 3> kOrder = {"rested", "woke", "flung"};
  const std::array happened = {now.mishaps.stall_s > 1.5, now.mishaps.outage_s > 1.5,
                               now.mishaps.leap_m > 30};
  int64_t& stage = now.memory.stage;
  for (size_t step = 0; step < kOrder.size(); ++step) {
    if (!happened[step]) continue;
    if (step == 0 || now.waited_s() > 10) stage = 0;
    const bool in_order = stage == static_cast<int64_t>(step);
    now.Advance(Event(kOrder[step]));
    if (!in_order) stage = 0;
  }
  return stage == 3;
}

class Laps final : public Game {
 public:
  Laps(std::vector<PlantedBug> bugs, uint64_t seed) : bugs_(std::move(bugs)) {
    for (const PlantedBug& bug : bugs_) memories_.push_back({.dice = Random(seed, bug.name)});
  }

  bool IsBroken(size_t bug) const { return memories_[bug].broken; }

  void Act(World& world) override {
    const Moment::Mishaps mishaps = Watch(world);
    for (size_t i = 0; i < bugs_.size(); ++i) {
      Moment moment(world, mishaps, head_m_, memories_[i]);
      memories_[i].broken |= bugs_[i].breaks(moment);
    }
  }

  void Visit(StateVisitor& state) override {
    state.Field("memories", memories_);
    state.Field("head_m", head_m_);
    state.Field("lost_s", lost_s_);
    state.Field("still_s", still_s_);
    state.Field("strode_m", strode_m_);
  }

 private:
  // Also raises the everyday events that a search must see past.
  Moment::Mishaps Watch(World& world) {
    const TrackedPose head = world.PoseAt({}, world.now());
    const double tick_s = world.level().rate.period_s();
    if (!head.tracked()) {
      if (head.has_position) lost_s_ += tick_s;
      return {};
    }
    const Vec3 from_m = std::exchange(head_m_, head.world_from_body.position_m);
    const double step_m = Length(Horizontal(head_m_ - from_m));
    if ((from_m.y < 0) != (head_m_.y < 0)) {
      world.Raise(Event("crossed").With("east_m", head_m_.x));
    }
    strode_m_ += step_m;
    if (strode_m_ > 4) world.Raise(Event("strode").With("length_m", std::exchange(strode_m_, 0)));
    Moment::Mishaps mishaps{.outage_s = std::exchange(lost_s_, 0), .leap_m = step_m};
    if (step_m < 0.3 * tick_s) {
      still_s_ += tick_s;
    } else {
      mishaps.stall_s = std::exchange(still_s_, 0);
    }
    return mishaps;
  }

  std::vector<PlantedBug> bugs_;
  std::vector<Moment::Memory> memories_;
  Vec3 head_m_;
  double lost_s_ = 0;
  double still_s_ = 0;
  double strode_m_ = 0;
};

}  // namespace

std::span<const PlantedBug> PlantedBugs() {
  using enum PlantedBug::Kind;
  static const std::vector<PlantedBug> kBugs = {
      {"relay", kDeep, Relay},
      {"loot", kDeep, Loot},
      {"combo", kDeep, Combo},
      {"boiler", kHeldOut, Boiler},
      {"ferry", kHeldOut, Ferry},
      {"ritual", kHeldOut, Ritual},
      {"far_leap", kShallow, FarLeap},
      {"long_outage", kShallow, LongOutage},
      {"late_stall", kShallow, LateStall},
      {"unlucky_seed", kShallow, UnluckySeed},
  };
  return kBugs;
}

GameDefinition GameWith(std::vector<PlantedBug> bugs) {
  GameDefinition game{.name = "laps",
                      .vocabulary = {.events = {{"crossed", {"east_m"}},
                                                {"strode", {"length_m"}},
                                                {"expired"},
                                                {"paused"},
                                                {"respawned"},
                                                {"looted", {"item"}},
                                                {"combo", {"length"}},
                                                {"heated", {"heat"}},
                                                {"boarded"},
                                                {"landed"},
                                                {"rested"},
                                                {"woke"},
                                                {"flung"}}}};
  for (size_t i = 0; i < bugs.size(); ++i) {
    game.invariants.push_back({bugs[i].name, [i](const Game& played, const World& /*world*/) {
                                 return static_cast<const Laps&>(played).IsBroken(i)
                                            ? std::optional<std::string>("as planted")
                                            : std::nullopt;
                               }});
  }
  game.create = [bugs = std::move(bugs)](const GameSetup& setup) {
    return std::make_unique<Laps>(bugs, setup.seed);
  };
  return game;
}

void RecordLaps(const std::string& path) {
  constexpr TickRate kRate{10};
  constexpr double kRadiusM = 5;
  constexpr double kSpeedMps = 1.4;
  std::vector<Sample> samples = {{.payload = StreamDeclaration{"walker"}}};
  for (Tick tick = 0; tick < 60 * kRate.hz; ++tick) {
    const Time time = kRate.StartOf(tick);
    const double angle_rad = time.seconds() * kSpeedMps / kRadiusM;
    const Vec3 head_m{kRadiusM * Cos(angle_rad), kRadiusM * Sin(angle_rad), 1.7};
    samples.push_back({.arrival = time, .payload = PoseSample{head_m}});
  }
  const RunSetup setup{
      .game = "laps",
      .level = Value::Object{{"afield_level", 1}, {"game", "laps"}, {"rate_hz", kRate.hz}}};
  Run run = Run::Create(GameWith({}), setup).value();
  run.Add(SourceOf(samples));
  const std::unique_ptr<Recorder> recorder =
      Recorder::Create({path}, {}, run, {.synthetic = true}).value();
  if (!run.Play({recorder.get()}).ok() || !recorder->Close().ok()) std::abort();
}

}  // namespace afield

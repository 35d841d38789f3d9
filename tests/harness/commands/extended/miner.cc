// A small game whose program adds one of each extension. docs/programs.md quotes it.
#include <cstdio>

#include "afield/program.h"
#include "afield/simulation.h"

namespace afield::miner {
namespace {

class Miner final : public Game {
 public:
  explicit Miner(const GameSetup& setup) {
    for (const LevelEntity& entity : setup.entities) coins_.push_back(entity.pose);
  }

  void Act(World& world) override {
    for (const Action& action : world.actions()) {
      if (action.pressed) world.Raise(Event("dug"));
    }
  }

  void Present(const World& /*world*/, const Viewer& /*viewer*/, Scene& scene) const override {
    for (const Pose& pose : coins_) scene.models.push_back({.model = "coin", .pose = pose});
    scene.sounds.push_back({"clink"});
  }

  void Visit(StateVisitor& /*state*/) override {}

 private:
  std::vector<Pose> coins_;
};

GameDefinition MinerGame() {
  return {.name = "miner",
          .vocabulary = {.events = {{"dug"}}, .entity_classes = {"coin"}, .actions = {"dig"}},
          .create = [](const GameSetup& setup) { return std::make_unique<Miner>(setup); }};
}

class Digger final : public Bot {
 public:
  explicit Digger(int64_t rate_hz) : cadence_(rate_hz) {}

  void Play(const Simulation& seen, Time until, std::vector<Sample>& samples) override {
    if (seen.ticks() == 0) samples.push_back({.payload = StreamDeclaration{"digger", {1, "gun"}}});
    while (const std::optional<Time> time = cadence_.NextBefore(until)) {
      for (const bool down : {true, false}) samples.push_back({0, *time, {}, ButtonEdge{0, down}});
    }
  }

 private:
  Cadence cadence_;
};

frontend::Figure Coin() {
  frontend::Figure coin;
  const auto spin = [](const frontend::Moment& now) {
    return Pose{{}, Quat::FromYawPitchRoll(now.clock_s * kPi / 2)};
  };
  coin.Add(spin).Rod({-0.02, 0, 1}, {0.02, 0, 1}, 0.5, frontend::kGold);
  return coin;
}

std::optional<EntityDraft> CoinOfQuake(QuakeKeys& keys, Remarks& /*changed*/) {
  if (!keys.classname().starts_with("item_")) return std::nullopt;
  return EntityDraft{.entity_class = "coin", .position_m = keys.OriginM(), .stature = {{0.2, 0.5}}};
}

absl::Status ServeStatue(const DeviceUri& uri, DeviceLink& link) {
  const absl::StatusOr<double> height_m = uri.NumberOr("height", 1.7, {0, 3});
  while (height_m.ok() && link.Sleep(Milliseconds(10))) {
    link.Deliver({.arrival = link.Now(), .payload = PoseSample{kUp * *height_m}});
  }
  return height_m.status();
}

absl::Status DecodeStep(std::string_view line, std::vector<FileSample>& out) {
  double t_s = 0;
  double x_m = 0;
  // NOLINTNEXTLINE(cert-err34-c): the importer checks the values.
  if (std::sscanf(std::string(line).c_str(), "STEP %lf %lf", &t_s, &x_m) != 2) {
    return BadInput("it is not STEP TIME X");
  }
  out.push_back({Time{} + Seconds(t_s), PoseSample{{x_m, 0, 1.7}}});
  return absl::OkStatus();
}

class PriceCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override { flags.Integer("--coins", {0, 99}, coins_, "How many."); }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    call.console.Say(Cat("They are worth ", coins_ * 5, "."));
    call.console.Result(Value::Object{{"ok", true}, {"worth", coins_ * 5}});
    return Verdict::kPassed;
  }

 private:
  int64_t coins_ = 1;
};

Program MinerProgram() {
  Program program{.games = {MinerGame()}, .default_level = "pit"};
  program.levels.push_back({"pit", R"({"afield_level": 1, "name": "pit", "game": "miner",
      "entities": [{"class": "coin", "position_m": [0, 0, 0]}]})"});
  program.scenarios.push_back({"shift", R"({"afield_scenario": 1, "duration_s": 3,
      "sources": [{"kind": "digger", "rate_hz": 2}]})"});
  program.sources.push_back(
      {"digger", [](const ValueReader& in, const SourceContext&) {
         return AsSource(std::make_unique<Digger>(in["rate_hz"].Integer({1, 10})));
       }});
  program.models.push_back({"coin", Coin});
  program.sounds.push_back({.name = "clink", .length_s = 2, .from_hz = 2000, .to_hz = 2000});
  program.keys.push_back({frontend::DeskKey::kF, "dig"});
  program.stockings.push_back(
      {.game = "miner", .stocks = {{"coin", {"coin"}}}, .from_quake = CoinOfQuake});
  program.devices.push_back({"statue", "statue:?height=1.7", "height", "head", ServeStatue});
  program.formats.push_back(
      {"steps", [](auto start) { return start.starts_with("STEP "); }, DecodeStep});
  program.commands.push_back(
      {"price", "Say what coins are worth.", "--coins 3", MakeCommand<PriceCommand>});
  return program;
}

}  // namespace
}  // namespace afield::miner

int main(int argc, char** argv) { return afield::Main(argc, argv, afield::miner::MinerProgram()); }

// A small game that counts presses, and a match of it over a simulated network.
#pragma once

#include <deque>
#include <functional>

#include "harness/match/match_guest.h"
#include "harness/match/match_host.h"
#include "harness/run/trace_run.h"
#include "sim/network/simulated_network.h"
#include "tests/support/matchers.h"

namespace afield {

// `glitch` says, for a tick, what to add to the state: a stand-in for a machine that miscalculates.
inline GameDefinition TallyGame(const std::function<int(Tick)>& glitch = nullptr) {
  class Tally final : public Game {
   public:
    explicit Tally(std::function<int(Tick)> glitch) : glitch_(std::move(glitch)) {}
    void Act(World& world) override {
      for (const Action& action : world.actions()) presses_ += action.pressed ? 1 : 0;
      if (glitch_) presses_ += glitch_(world.tick());
    }
    void Visit(StateVisitor& state) override { state.Field("presses", presses_); }

   private:
    std::function<int(Tick)> glitch_;
    int64_t presses_ = 0;
  };
  return {.name = "tally",
          .vocabulary = {.actions = {"fire"}},
          .create = [glitch](const GameSetup&) { return std::make_unique<Tally>(glitch); }};
}

inline Run TallyRun(const GameDefinition& game) {
  Run run = Run::Create(game, {.game = "tally",
                               .level = Value::Object{{"afield_level", 1}, {"game", "tally"}}})
                .value();
  run.SetLength(1'000'000);
  return run;
}

// A gun that reports at 100 Hz, and is pressed ten times a second.
class BusyGun final : public Source {
 public:
  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    if (count_ == 0) {
      next_ = until - Duration{1};
      samples.push_back({0, next_, {}, StreamDeclaration{"gun", {1, "gun"}}});
    }
    for (; next_ < until; next_ = next_ + Milliseconds(10), ++count_) {
      samples.push_back({0, next_, {}, PoseSample{{0.001 * count_, 0, 1}, Quat{}}});
      if (count_ % 5 != 0 || !firing) continue;
      held_ = !held_;
      presses += held_ ? 1 : 0;
      samples.push_back({0, next_, {}, ButtonEdge{0, held_}});
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return false; }

  bool firing = true;
  int presses = 0;

 private:
  Time next_;
  int count_ = 0;
  bool held_ = false;
};

struct RunLog final : Sink {
  absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> inputs) override {
    samples.insert(samples.end(), inputs.begin(), inputs.end());
    return absl::OkStatus();
  }
  absl::Status OnTick(const Simulation& simulation) override {
    hashes[simulation.ticks() - 1] = simulation.hash();
    for (const Action& action : simulation.world().actions()) {
      presses[action.role.player] += action.pressed ? 1 : 0;
    }
    return absl::OkStatus();
  }
  template <typename Kind>
  std::vector<Kind> All() const {
    std::vector<Kind> all;
    for (const Sample& sample : samples) {
      if (const auto* payload = std::get_if<Kind>(&sample.payload)) all.push_back(*payload);
    }
    return all;
  }

  std::vector<Sample> samples;
  std::map<Tick, uint64_t> hashes;
  std::map<int, int> presses;  // By player.
};

struct PracticeGuest {
  PracticeGuest(const GameDefinition& game, Transport& transport, Clock& clock,
                MatchGuestOptions options)
      : games({game}, ""), guest(games, transport, clock, std::move(options)) {}

  void Update() {
    if (frozen) return;
    status = guest.Update({&log});
    if (gun != nullptr || !guest.ready() || guest.player() == 0) return;
    auto source = std::make_unique<BusyGun>();
    gun = source.get();
    guest.Add(std::move(source));
  }
  std::string error() const { return std::string(status.message()); }

  GameCatalog games;
  MatchGuest guest;
  RunLog log;
  BusyGun* gun = nullptr;
  absl::Status status;
  bool frozen = false;
};

class PracticeMatch {
 public:
  using Tap = std::function<std::unique_ptr<Transport>(Transport& network)>;

  // `tap` stands between the server and the network.
  explicit PracticeMatch(std::string_view conditions = "perfect", MatchHostOptions options = {},
                         const Tap& tap = nullptr)
      : network(NetworkSpec::Parse(conditions, 1).value(), 1),
        tapped(tap ? tap(network.server()) : nullptr),
        host(run, game, tap ? *tapped : network.server(), network.server(), std::move(options)) {}

  PracticeGuest& Join(MatchGuestOptions options = {}, const GameDefinition& own = TallyGame()) {
    SimulatedNetwork::Machine& machine = network.AddClient();
    machine.set_player(static_cast<int>(guests.size()) + 1);
    return guests.emplace_back(own, machine, machine, std::move(options));
  }
  PracticeGuest& Watch() { return Join({.client = {.spectator = true}}); }

  void Play(double seconds) {
    for (Tick i = TicksIn(Seconds(seconds), run.rate()); i > 0; --i) {
      network.AdvanceTo(run.rate().EndOf(ticks_++));
      if (run.ended()) host.server().Update();
      ASSERT_THAT(run.PlayTo(ticks_, {&log, &host}), IsOk());
      for (PracticeGuest& guest : guests) guest.Update();
      if (each_tick) each_tick();
    }
  }
  // Lets the last presses arrive, ends the run, and lets its end arrive.
  void End() {
    for (PracticeGuest& guest : guests) {
      if (guest.gun != nullptr) guest.gun->firing = false;
    }
    Play(1);
    run.SetLength(ticks_ + 1);
    Play(1);
  }

  const GameDefinition game = TallyGame();
  Run run = TallyRun(game);
  SimulatedNetwork network;
  std::unique_ptr<Transport> tapped;
  MatchHost host;
  RunLog log;
  std::deque<PracticeGuest> guests;
  std::function<void()> each_tick;

 private:
  Tick ticks_ = 0;
};

inline void ExpectAgreement(const PracticeGuest& follower, const RunLog& server) {
  EXPECT_THAT(follower.status, IsOk());
  EXPECT_TRUE(follower.guest.ended());
  EXPECT_EQ(follower.guest.counts().mismatches, 0);
  EXPECT_EQ(follower.guest.counts().verified_ticks, follower.log.hashes.size());
  for (const auto& [tick, hash] : follower.log.hashes) ASSERT_EQ(hash, server.hashes.at(tick));
}

}  // namespace afield

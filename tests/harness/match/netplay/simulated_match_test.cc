#include "harness/match/simulated_match.h"

#include <cstdlib>

#include "harness/commands/program.h"
#include "harness/match/press_ledger.h"
#include "io/base/json.h"
#include "tests/support/built_in_games.h"
#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

using testing::HasSubstr;
using testing::Optional;
using testing::SizeIs;

constexpr std::string_view kPoorLink = "rtt=150ms,jitter=30ms,loss=5%";

PreparedRun RunOf(const GameCatalog& games, std::string_view level, uint64_t seed, double seconds) {
  PreparedRun prepared =
      PrepareRun(games, {ParseJson(level, "level").value(), "level"}, {}, seed).value();
  prepared.run.SetLength(TicksIn(Seconds(seconds), prepared.run.rate()));
  return prepared;
}

// Runs from side to side at up to 4 m/s, 6 m from the other, and shoots at the middle of the body
// that the screen shows. So each shot is on target by construction, whatever any judge says.
class Marksman final : public Source {
 public:
  Marksman(int player, Time last_shot, int& presses)
      : player_(player), last_shot_(last_shot), presses_(presses) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    if (!std::exchange(declared_, true)) {
      samples.push_back({.payload = StreamDeclaration{"marksman", {player_, "head"}}});
    }
    const Time now = until - Duration{1};
    const Vec3 eyes_m{player_ == 1 ? -3.0 : 3.0, 2 * Sin(2 * now.seconds() + player_), 1.7};
    seen.Present({player_}, scene_);
    std::optional<Vec3> target_m;
    for (const PointOfInterest& point : scene_.points) {
      if (point.kind == PointOfInterest::Kind::kHostile) target_m = point.position_m;
    }
    const Quat aim = Quat::Facing(target_m.value_or(Vec3{}) - eyes_m);
    samples.push_back({.arrival = now, .payload = PoseSample{eyes_m, aim}});
    if (!target_m || now < next_shot_ || now > last_shot_) return absl::OkStatus();
    next_shot_ = now + Seconds(0.7);
    ++presses_;
    for (const bool pressed : {true, false}) {
      samples.push_back({.arrival = now, .payload = ButtonEdge{0, pressed}});
    }
    return absl::OkStatus();
  }
  bool has_more() const override { return false; }

 private:
  int player_;
  Time last_shot_;
  int& presses_;
  bool declared_ = false;
  Time next_shot_ = Time{} + Seconds(2);
  Scene scene_;
};

struct Duel final : Sink {
  absl::Status OnTick(const Simulation& simulation) override {
    for (const Event& event : simulation.events()) {
      if (event.name == "fired") ++fired;
      if (event.name == "shot_hit") ++hits;
    }
    return absl::OkStatus();
  }

  // Adds one match of 20 s, with a single harmless pellet and no end of them.
  void Play(std::string_view network, uint64_t seed, bool compensate_lag = true) {
    const GameCatalog games = BuiltInGames();
    PreparedRun prepared = RunOf(games, R"({"afield_level": 1, "game": "shooter",
        "settings": {"mode": "deathmatch"},
        "content": {"ammo": {"shells": {"start": 100}},
                    "weapons": {"shotgun": {"pellets": 1, "damage": 1}}}})",
                                 seed, 20);
    SimulatedMatchOptions options{NetworkSpec::Parse(network, seed).value(), 2};
    options.sources_of = [this](int player) {
      std::vector<std::unique_ptr<Source>> sources;
      sources.push_back(std::make_unique<Marksman>(player, Time{} + Seconds(18), presses));
      return sources;
    };
    options.compensate_lag = compensate_lag;
    SimulatedMatch match(games, prepared, findings, std::move(options));
    ASSERT_THAT(prepared.run.Play({&match, this}), IsOk());
    ASSERT_THAT(match.Finish(prepared.run.simulation()), IsOk());
    counts.Add(match.counts());
    for (const Failure& failure : findings.failures) ADD_FAILURE() << failure.message;
  }

  int presses = 0;
  int fired = 0;
  int hits = 0;
  MatchCounts counts;
  Findings findings;
};

TEST(SimulatedMatch, EveryPressFiresOnceAndLandsOverAPoorLink) {
  const char* wanted = std::getenv("AFIELD_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  const uint64_t seeds = wanted != nullptr ? std::stoull(wanted) : 5;
  Duel with;
  Duel without;
  for (uint64_t seed = 1; seed <= seeds; ++seed) {
    with.Play(kPoorLink, seed);
    without.Play(kPoorLink, seed, false);
  }
  std::cout << "With compensation " << with.hits << " of " << with.presses << " land, and without "
            << without.hits << " of " << without.presses << ".\n";
  EXPECT_GT(with.presses, 40 * seeds);
  EXPECT_EQ(with.fired, with.presses);
  EXPECT_EQ(without.fired, without.presses);
  EXPECT_GE(with.hits, 0.99 * with.presses);
  EXPECT_LT(without.hits, 0.5 * without.presses);
  // The tally that `explore` prints comes to the same figures by itself.
  for (const Duel* duel : {&with, &without}) {
    EXPECT_EQ(duel->counts.shots.on_target, duel->presses);
    EXPECT_EQ(duel->counts.shots.landed, duel->hits);
  }
}

TEST(SimulatedMatch, ShortPartitionLosesNoPress) {
  Duel duel;
  duel.Play("rtt=40ms,duplicate=10%,reorder=10%,player2:partition@6..9", 1);
  EXPECT_EQ(duel.counts.presses, duel.presses);
  EXPECT_EQ(duel.counts.reconnections, 0);
}

TEST(SimulatedMatch, ClientComesBackAfterALongPartition) {
  Duel duel;
  duel.Play("rtt=40ms,player2:partition@4..12", 1);
  EXPECT_EQ(duel.counts.reconnections, 1);
  // Each has time for three shots before it, and for eight after it.
  EXPECT_GE(duel.hits, 2 * (3 + 8));
}

TEST(SimulatedMatch, FindsAGameThatIsNotTheSameOnEveryMachine) {
  int64_t shared_by_mistake = 0;
  const GameCatalog games(
      {ScriptedGame({.act =
                         [&shared_by_mistake](World& world) {
                           if (world.tick() != 200) return;
                           world.Raise(Event("ping").With("n", ++shared_by_mistake));
                         }})},
      "");
  PreparedRun prepared = RunOf(games, R"({"afield_level": 1, "game": "scripted"})", 1, 3);
  Findings findings;
  SimulatedMatchOptions options;
  options.sources_of = [](int) { return std::vector<std::unique_ptr<Source>>(); };
  SimulatedMatch match(games, prepared, findings, std::move(options));
  ASSERT_THAT(prepared.run.Play({&match}), IsOk());
  ASSERT_THAT(findings.failures, SizeIs(1));
  EXPECT_EQ(findings.failures[0].name, "client_diverged");
}

TEST(PressLedger, FindsWhatIsLostOrDoubled) {
  const auto press = [](int ns) { return ButtonEdge{0, true, Time{ns}}; };
  PressLedger ledger;
  for (int ns = 1; ns <= 4; ++ns) ledger.Send(press(ns), Time{ns});
  EXPECT_EQ(ledger.Arrive(press(1)), std::nullopt);
  EXPECT_THAT(ledger.Arrive(press(1)), Optional(HasSubstr("twice")));
  EXPECT_THAT(ledger.Arrive(press(3)), Optional(HasSubstr("never came")));
  EXPECT_EQ(ledger.FindMissing(Time{4}), std::nullopt);
  EXPECT_THAT(ledger.FindMissing(Time{5}), Optional(HasSubstr("never came")));
  ledger.Excuse();
  EXPECT_EQ(ledger.FindMissing(Time{5}), std::nullopt);
}

}  // namespace
}  // namespace afield

// What a tick costs a server, and what each client sends and receives. Every player is a fighter
// bot with a head and a gun tracker at 90 Hz, in a client of its own that steps and checks every
// tick. They speak over ENet on loopback, and take turns in one thread. The server's cost is that
// thread's CPU time in its turn, the kernel's included, and the baseline is the simulation's part
// of that.
#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <numeric>

#include "absl/strings/str_format.h"
#include "afield/bot.h"
#include "games/shooter/fighter_bot.h"
#include "harness/commands/program.h"
#include "harness/match/match_guest.h"
#include "harness/match/match_host.h"
#include "harness/run/run_options.h"
#include "io/net/enet_transport.h"
#include "tests/support/built_in_games.h"

namespace afield {
namespace {

constexpr double kLengthS = 30;
// IPv4, UDP, and ENet's own for a packet and for a command.
constexpr int64_t kHeaderBytes = 20 + 8 + 4 + 8;

double ThreadCpuSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

void Require(bool condition, const char* what) {
  if (condition) return;
  absl::FPrintF(stderr, "net_bench: %s\n", what);
  std::exit(1);
}

struct TurnClock final : Clock {
  Time Now() override { return now; }
  void SleepUntil(Time /*time*/) override {}

  Time now;
};

// One stands last among the sinks for inputs, and one first for the tick.
struct StepTimer final : Sink {
  absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> inputs) override {
    samples += std::ssize(inputs);
    inputs_at_s = ThreadCpuSeconds();
    return absl::OkStatus();
  }
  absl::Status OnTick(const Simulation& /*simulation*/) override {
    tick_at_s = ThreadCpuSeconds();
    return absl::OkStatus();
  }

  int64_t samples = 0;
  double inputs_at_s = 0;
  double tick_at_s = 0;
};

struct BenchClient {
  BenchClient(const GameCatalog& games, const ServerAddress& server, Clock& clock, bool spectator)
      : transport(EnetTransport::Dial(server, {}).value()),
        guest(games, *transport, clock, {.client = {.spectator = spectator}}) {}

  void Update() {
    Require(guest.Update({}).ok(), "a client failed");
    if (!guest.ready() || guest.player() == 0 || std::exchange(playing, true)) return;
    const int player = guest.player();
    const int row = (player - 1) / 4;
    const FighterOptions options{.player = player, .start_m = {2.0 * (player % 4), 2.0 * row, 0}};
    guest.Add(AsSource(MakeFighterBot(options, static_cast<uint64_t>(player))));
  }

  std::unique_ptr<EnetTransport> transport;
  MatchGuest guest;
  bool playing = false;
};

// The last `stopped` of the spectators never read again once they are in.
void Row(int players, int spectators, int stopped) {
  const GameCatalog games = BuiltInGames();
  PreparedRun prepared = PrepareRun(games, games.FindLevel("campus").value(), {}, 1).value();
  Run& run = prepared.run;
  run.SetLength(TicksIn(Seconds(2 * kLengthS), run.rate()));
  const auto transport = EnetTransport::Serve(ServerAddress::Resolve("0").value(), {}).value();
  TurnClock clock;
  MatchHost host(run, *prepared.game, *transport, clock, {});
  std::deque<BenchClient> clients;
  for (int i = 0; i < players + spectators; ++i) {
    BenchClient& client = clients.emplace_back(games, transport->address(), clock, i >= players);
    while (!client.guest.client().connected()) {
      client.Update();
      host.server().Update();
    }
  }
  const auto reading_end = clients.end() - stopped;

  StepTimer before;
  StepTimer after;
  std::vector<double> costs_s;
  double step_s = 0;
  while (clock.now.seconds() < kLengthS) {
    const Tick tick = run.simulation().ticks();
    clock.now = run.rate().EndOf(tick);
    const double began_s = ThreadCpuSeconds();
    Require(run.PlayTo(tick + 1, {&after, &host, &before}).ok(), "the server failed");
    costs_s.push_back(ThreadCpuSeconds() - began_s);
    step_s += after.tick_at_s - before.inputs_at_s;
    for (auto client = clients.begin(); client != reading_end; ++client) client->Update();
  }
  for (auto client = clients.begin(); client != reading_end; ++client) {
    Require(client->guest.counts().verified_ticks + 2 >= run.simulation().ticks(),
            "a hash differs");
  }
  Require(static_cast<double>(before.samples) > 0.99 * players * 180 * kLengthS,
          "samples were lost");

  const LinkTraffic traffic = host.server().members().front().traffic;
  const auto mbps = [](int64_t bytes, int64_t datagrams) {
    return static_cast<double>(bytes + datagrams * kHeaderBytes) * 8 / kLengthS / 1e6;
  };
  const double total_s = std::accumulate(costs_s.begin(), costs_s.end(), 0.0);
  const auto ticks = static_cast<double>(costs_s.size());
  std::sort(costs_s.begin(), costs_s.end());
  absl::PrintF("%7d %10d %7d %7.0f %7.0f %7.0f %7.1f %9.2f %7.2f\n", players, spectators, stopped,
               step_s / ticks * 1e6, total_s / ticks * 1e6,
               costs_s[costs_s.size() * 99 / 100] * 1e6, total_s / kLengthS * 100,
               mbps(traffic.bytes_sent, traffic.datagrams_sent),
               mbps(traffic.bytes_received, traffic.datagrams_received));
}

}  // namespace
}  // namespace afield

int main() {
  absl::PrintF("%7s %10s %7s %7s %7s %7s %7s %9s %7s\n", "players", "spectators", "stopped",
               "step_us", "tick_us", "p99_us", "core_%", "down_Mbps", "up_Mbps");
  afield::Row(2, 0, 0);
  afield::Row(16, 0, 0);
  afield::Row(16, 8, 8);
  afield::Row(16, 32, 0);
}

#include "harness/match/simulated_match.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/match/match_guest.h"
#include "harness/match/press_ledger.h"

namespace afield {
namespace {

// After the last tick. It covers a partition that is still open, and joining again.
constexpr Duration kLongestFarewell = Seconds(60);
// A press that is older than this when the run ends cannot be merely on its way.
constexpr Duration kLongestPassage = kLongestSilence + Seconds(1);

}  // namespace

struct SimulatedMatch::Client {
  Client(const GameCatalog& games, SimulatedNetwork::Machine& own, MatchGuestOptions options)
      : machine(own), guest(games, own, own, std::move(options)) {}

  SimulatedNetwork::Machine& machine;
  MatchGuest guest;
  bool failed = false;
  PressLedger presses;
  // A player has these once they have joined.
  std::unique_ptr<OwnPoses> own_poses;
  std::unique_ptr<ShotTally> shots;
};

// As the run's first source, it lets each tick's time pass just before the server takes samples.
class SimulatedMatch::Timekeeper final : public Source {
 public:
  explicit Timekeeper(SimulatedMatch& match) : match_(match) {}

  absl::Status Poll(Time until, const Simulation& /*seen*/,
                    std::vector<Sample>& /*samples*/) override {
    return match_.PassTime(until);
  }
  bool has_more() const override { return false; }

 private:
  SimulatedMatch& match_;
};

// As a client's last source, it sees what the others have just done, and the world that they saw.
class SimulatedMatch::Witness final : public Source {
 public:
  Witness(const SimulatedNetwork& network, Client& client) : network_(network), client_(client) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& /*samples*/) override {
    const std::span<const Sample> sent = client_.guest.own_samples();
    size_t taken = 0;
    for (size_t i = 0; i < sent.size(); ++i) {
      const auto* edge = std::get_if<ButtonEdge>(&sent[i].payload);
      if (edge == nullptr) continue;
      client_.presses.Send(*edge, network_.now());
      // No pose that came after a press can have been on the screen.
      client_.own_poses->Take(sent.subspan(taken, i + 1 - taken), until);
      client_.shots->WatchScreen(seen, *client_.own_poses);
      taken = i + 1;
    }
    client_.own_poses->Take(sent.subspan(taken), until);
    return absl::OkStatus();
  }
  bool has_more() const override { return false; }

 private:
  const SimulatedNetwork& network_;
  Client& client_;
};

void MatchCounts::Add(const MatchCounts& other) {
  verified_ticks += other.verified_ticks;
  reconnections += other.reconnections;
  presses += other.presses;
  shots.on_target += other.shots.on_target;
  shots.landed += other.shots.landed;
}

void MatchCounts::Visit(StateVisitor& state) {
  state.Field("verified_ticks", verified_ticks);
  state.Field("reconnections", reconnections);
  state.Field("presses", presses);
  state.Field("shots", shots);
}

SimulatedMatch::SimulatedMatch(const GameCatalog& games, PreparedRun& prepared, Findings& findings,
                               SimulatedMatchOptions options)
    : games_(games),
      run_(prepared.run),
      findings_(findings),
      options_(std::move(options)),
      network_(options_.network, prepared.run.setup().seed) {
  prepared.run.Add(std::make_unique<Timekeeper>(*this));
  host_.emplace(prepared.run, *prepared.game, network_.server(), network_.server(),
                MatchHostOptions{});
  for (int i = 0; i < options_.players; ++i) AddClient(false);
}

SimulatedMatch::~SimulatedMatch() = default;

void SimulatedMatch::AddClient(bool spectator) {
  MatchGuestOptions options;
  options.client.spectator = spectator;
  options.client.first_patience = options.client.patience = kLongestFarewell;
  options.rig = run_.setup().rig;
  options.compensate_lag = options_.compensate_lag;
  clients_.push_back(std::make_unique<Client>(games_, network_.AddClient(), std::move(options)));
}

// Each client has its own moment within the tick, as separate machines would.
absl::Status SimulatedMatch::PassTime(Time until) {
  if (options_.spectator_joins && *options_.spectator_joins < until) {
    options_.spectator_joins.reset();
    AddClient(true);
  }
  const Duration share{(until - network_.now()).ns / (std::ssize(clients_) + 1)};
  for (const std::unique_ptr<Client>& client : clients_) {
    network_.AdvanceTo(network_.now() + share);
    if (!client->failed && !client->guest.ended()) AFIELD_RETURN_IF_ERROR(Update(*client));
  }
  network_.AdvanceTo(until);
  return absl::OkStatus();
}

absl::Status SimulatedMatch::Update(Client& client) {
  MatchGuest& guest = client.guest;
  std::vector<Sink*> sinks;
  if (client.shots != nullptr) sinks.push_back(client.shots.get());
  if (const absl::Status status = guest.Update(sinks); !status.ok()) {
    Fail(client, Failure::Kind::kNetwork, "client_failed", std::string(status.message()));
  } else if (guest.counts().mismatches > 0) {
    Fail(client, Failure::Kind::kDivergence, "client_diverged",
         "its hash is not the server's. The game may keep state that it does not list in Visit, "
         "or read something besides its samples.");
  }
  if (client.failed || !guest.ready() || guest.player() == 0) return absl::OkStatus();
  if (!guest.client().connected() && !guest.ended()) client.presses.Excuse();
  return client.own_poses == nullptr ? Seat(client) : absl::OkStatus();
}

absl::Status SimulatedMatch::Seat(Client& client) {
  MatchGuest& guest = client.guest;
  client.machine.set_player(guest.player());
  client.own_poses = std::make_unique<OwnPoses>(guest.simulation(), guest.setup(), guest.player());
  client.shots = std::make_unique<ShotTally>(guest.player());
  AFIELD_ASSIGN_OR_RETURN(auto sources, options_.sources_of(guest.player()));
  for (std::unique_ptr<Source>& source : sources) guest.Add(std::move(source));
  guest.Add(std::make_unique<Witness>(network_, client));
  return absl::OkStatus();
}

absl::Status SimulatedMatch::OnInputs(Tick tick, std::span<const Sample> samples) {
  edges_.clear();
  for (const Sample& sample : samples) {
    if (std::holds_alternative<ButtonEdge>(sample.payload)) edges_.push_back(sample);
  }
  return host_->OnInputs(tick, samples);
}

absl::Status SimulatedMatch::OnTick(const Simulation& simulation) {
  for (const std::unique_ptr<Client>& client : clients_) {
    if (client->shots == nullptr) continue;
    client->shots->WatchServer(simulation, counts_.shots);
    for (const Sample& sample : edges_) {
      const Role* role = simulation.world().RoleOf(sample.stream);
      if (role == nullptr || role->player != client->guest.player()) continue;
      const auto& edge = std::get<ButtonEdge>(sample.payload);
      if (edge.pressed) ++counts_.presses;
      if (const std::optional<std::string> complaint = client->presses.Arrive(edge)) {
        Fail(*client, Failure::Kind::kNetwork, "press", Cat(*complaint, "."));
      }
    }
  }
  return host_->OnTick(simulation);
}

absl::Status SimulatedMatch::Finish(const Simulation& simulation) {
  const Time end = simulation.world().now();
  const auto is_playing = [](const std::unique_ptr<Client>& client) {
    return !client->failed && !client->guest.ended();
  };
  options_.spectator_joins.reset();
  while (std::any_of(clients_.begin(), clients_.end(), is_playing) &&
         network_.now() < end + kLongestFarewell) {
    AFIELD_RETURN_IF_ERROR(PassTime(network_.now() + Seconds(run_.rate().period_s())));
    host_->server().Update();
  }
  for (const std::unique_ptr<Client>& client : clients_) {
    if (!client->guest.ended()) {
      Fail(*client, Failure::Kind::kNetwork, "client_stranded",
           Cat("it has not reached the last tick ", kLongestFarewell.seconds(), " s after it."));
    } else if (client->guest.simulation().hash() != simulation.hash()) {
      Fail(*client, Failure::Kind::kDivergence, "client_diverged", "its last hash is wrong.");
    } else if (const auto complaint = client->presses.FindMissing(end - kLongestPassage)) {
      Fail(*client, Failure::Kind::kNetwork, "press", Cat(*complaint, "."));
    }
  }
  return absl::OkStatus();
}

void SimulatedMatch::Fail(Client& client, Failure::Kind kind, std::string_view name,
                          std::string_view detail) {
  if (std::exchange(client.failed, true)) return;
  const Tick tick = std::max<Tick>(run_.simulation().ticks() - 1, 0);
  const int player = client.guest.player();
  const std::string who = player > 0 ? Cat("player", player, "'s client") : "a client";
  findings_.failures.push_back({kind, std::string(name), tick,
                                Cat(DescribeTick(tick, run_.rate()), ": ", who, ": ", detail)});
}

MatchCounts SimulatedMatch::counts() const {
  MatchCounts counts = counts_;
  for (const std::unique_ptr<Client>& client : clients_) {
    counts.verified_ticks += client->guest.counts().verified_ticks;
    counts.reconnections += client->guest.client().reconnections();
  }
  return counts;
}

}  // namespace afield

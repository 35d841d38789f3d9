#include "io/net/match_server.h"

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/text_encoding.h"
#include "io/net/handshake.h"
#include "io/net/player_seat.h"
#include "io/net/tick_history.h"
#include "io/net/wire_bytes.h"

namespace afield {
namespace {

// So that a flood cannot hold up a tick. 48 clients send about a tenth of this in one.
constexpr int kMaxDatagramsPerUpdate = 1024;
constexpr size_t kMaxCallers = 96;
// Beyond what a client was sent as it joined.
constexpr size_t kMaxBacklogBytes = 64 << 20;
constexpr size_t kMaxSideMessagesPerMember = 64;
constexpr Duration kFarewellsLast = Seconds(1);
constexpr Duration kFarewellGap = Milliseconds(50);

// A connection, from its handshake to its last farewell.
struct ServedClient {
  enum class Phase : uint8_t { kCalling, kAdmitted, kDismissed, kGone };

  bool admitted() const { return phase == Phase::kAdmitted; }
  MatchMember member() const { return {id, player, connection.traffic()}; }

  Connection connection;
  std::string challenge;
  Time phase_began;
  Phase phase = Phase::kCalling;
  MemberId id = 0;
  int player = 0;
  size_t backlog_limit_bytes = 0;
  std::optional<Tick> wants_checkpoint_from{};
  TokenBucket resyncs{0.2, 3};
  TokenBucket reports{1, 5};
  std::deque<std::string> side{};
  std::string farewell{};
  Time farewell_due{};
};

}  // namespace

class MatchServer::Impl {
 public:
  using Phase = ServedClient::Phase;

  Impl(const TraceHeader& header, Transport& to_clients, Clock& run_clock,
       MatchServerOptions server_options)
      : transport(to_clients),
        clock(run_clock),
        options(std::move(server_options)),
        rate(header.rate),
        match(WireNumber(WireText(RandomSecret()).substr(0, 8))),
        header_parcel(std::make_shared<const std::string>(codec.Encode(PackHeader(header)))) {}

  void Receive() {
    for (int i = 0; i < kMaxDatagramsPerUpdate && transport.Receive(datagram_); ++i) {
      if (!TakeHello() && !TakeSealed()) ++counts.datagrams_ignored;
    }
  }

  void Transmit() {
    for (ServedClient& client : clients) Serve(client);
    clients.remove_if([](const ServedClient& client) { return client.phase == Phase::kGone; });
    transport.Flush();
  }

  ServedClient* Find(MemberId id) {
    for (ServedClient& client : clients) {
      if (client.admitted() && client.id == id) return &client;
    }
    return nullptr;
  }

  Transport& transport;
  Clock& clock;
  const MatchServerOptions options;
  const TickRate rate;
  const uint64_t match;
  MatchCodec codec;
  const SharedMessage header_parcel;
  Time now;
  TickHistory history;
  std::list<ServedClient> clients;  // Oldest first.
  JoinerSamples joiners;
  std::vector<MismatchReport> mismatches;
  MatchServerCounts counts;
  bool ended = false;

 private:
  ServedClient* FindSession(SessionId session) {
    for (ServedClient& client : clients) {
      if (client.connection.session() == session) return &client;
    }
    return nullptr;
  }

  bool TakeHello() {
    const std::optional<SessionId> session = SessionOfHello(datagram_.bytes);
    if (!session) return false;
    if (const ServedClient* known = FindSession(*session)) {
      if (known->phase != Phase::kCalling) return false;
      transport.Send(datagram_.peer, known->challenge);
      return true;
    }
    if (!HellosOf(datagram_.peer).Take(now) || !all_hellos_.Take(now)) return false;
    HelloAnswer answer = AnswerHello(options.key, match, datagram_.bytes);
    transport.Send(datagram_.peer, answer.reply);
    if (!answer.seal.ok()) {
      ++counts.refused;
      Tell(Cat("refused ", transport.NameOf(datagram_.peer), ": ", answer.seal.status().message()));
      return true;
    }
    const auto is_caller = [](const ServedClient& client) { return !client.admitted(); };
    if (std::count_if(clients.begin(), clients.end(), is_caller) >= std::ptrdiff_t{kMaxCallers}) {
      clients.erase(std::find_if(clients.begin(), clients.end(), is_caller));
    }
    clients.push_back({Connection(transport, datagram_.peer, *answer.seal, now, kServerLimits),
                       std::move(answer.reply), now});
    return true;
  }

  TokenBucket& HellosOf(PeerId peer) {
    if (hellos_.size() > 4 * kMaxCallers) hellos_.clear();
    return hellos_.try_emplace(peer, 5, 10).first->second;
  }

  bool TakeSealed() {
    const std::optional<SessionId> session = PacketSeal::SessionOf(datagram_.bytes);
    ServedClient* client = session ? FindSession(*session) : nullptr;
    if (client == nullptr || client->phase > Phase::kAdmitted) return false;
    const absl::StatusOr<const WirePacket*> packet = client->connection.Take(datagram_, now);
    if (packet.ok() && *packet == nullptr) return false;
    const absl::Status status = packet.ok() ? Take(*client, **packet) : packet.status();
    if (!status.ok()) {
      ++counts.refused;
      Dismiss(*client, std::string(status.message()));
    }
    return true;
  }

  absl::Status Take(ServedClient& client, const WirePacket& packet) {
    while (true) {
      AFIELD_ASSIGN_OR_RETURN(const bool more, client.connection.NextMessage(bytes_));
      if (!more) break;
      std::optional<MatchMessage> message = codec.Decode(bytes_);
      if (!message) return BadInput("a message is malformed");
      AFIELD_RETURN_IF_ERROR(Take(client, *message));
    }
    if (packet.side) KeepSide(client, std::string(*packet.side));
    if (packet.farewell) {
      const std::string_view reason = *packet.farewell;
      if (client.admitted() && !ended) {
        Tell(Cat(NameOf(client), " left", reason.empty() ? "" : ": ", reason));
      }
      Release(client, Phase::kGone);
    }
    return absl::OkStatus();
  }

  absl::Status Take(ServedClient& client, MatchMessage& message) {
    const auto* join = std::get_if<JoinMessage>(&message);
    if (client.admitted() == (join != nullptr)) return BadInput("a client joins first, and once");
    if (join != nullptr) return Admit(client, *join);
    if (auto* samples = std::get_if<SamplesMessage>(&message)) {
      if (client.player == 0) return BadInput("a spectator may send no samples");
      if (ended) return absl::OkStatus();
      const absl::Status status = seats_.at(client.player).Take(std::move(*samples), now, joiners);
      if (joiners.shed > std::exchange(counts.samples_shed, joiners.shed) &&
          shed_notices_.Take(now)) {
        Tell(Cat(NameOf(client), " sends samples too fast, and some are being dropped"));
      }
      return status;
    }
    if (const auto* mismatch = std::get_if<MismatchMessage>(&message)) {
      return TakeMismatch(client, *mismatch);
    }
    auto* side = std::get_if<SideMessage>(&message);
    if (side == nullptr) return BadInput("only the server may send that message");
    KeepSide(client, std::move(side->bytes));
    return absl::OkStatus();
  }

  absl::Status TakeMismatch(ServedClient& client, const MismatchMessage& mismatch) {
    if (mismatch.tick < 0 || mismatch.tick >= history.ticks()) {
      return BadInput("tick ", mismatch.tick, " has not been played");
    }
    client.wants_checkpoint_from = mismatch.skip_tick ? mismatch.tick : 0;
    ++counts.mismatches;
    if (client.reports.Take(now) && mismatches.size() < kMaxCallers) {
      mismatches.push_back({client.member(), mismatch.tick, mismatch.hash});
    }
    return absl::OkStatus();
  }

  static void KeepSide(ServedClient& client, std::string bytes) {
    if (client.side.size() == kMaxSideMessagesPerMember) client.side.pop_front();
    client.side.push_back(std::move(bytes));
  }

  absl::Status Admit(ServedClient& client, const JoinMessage& join) {
    bool returning = false;
    if (!join.spectator) {
      AFIELD_ASSIGN_OR_RETURN(client.player, Seat(join.ticket));
      returning = !seats_.at(client.player).unused();
    } else if (std::count_if(clients.begin(), clients.end(), [](const ServedClient& other) {
                 return other.admitted() && other.player == 0;
               }) >= kMaxSpectators) {
      return BadInput("the match has all its ", kMaxSpectators, " spectators. Wait for one to go");
    }
    client.phase = Phase::kAdmitted;
    client.id = static_cast<MemberId>(++counts.admitted);
    Connection& connection = client.connection;
    if (!join.ticks) connection.Queue(header_parcel);
    connection.Queue(codec.Encode(WelcomeMessage{client.player, history.ticks()}));
    if (!join.ticks || !history.SendFrom(*join.ticks, connection)) history.SendLatest(connection);
    client.backlog_limit_bytes = connection.backlog_bytes() + kMaxBacklogBytes;
    Tell(Cat(NameOf(client), returning ? " is back" : " joined"));
    return absl::OkStatus();
  }

  absl::StatusOr<int> Seat(const Secret& ticket) {
    for (const auto& [player, seat] : seats_) {
      if (!seat.BelongsTo(ticket)) continue;
      for (ServedClient& earlier : clients) {
        if (!earlier.admitted() || earlier.player != player) continue;
        earlier.farewell = "the same player has joined again from elsewhere";
        Release(earlier, Phase::kDismissed);
      }
      return player;
    }
    // An unused seat is taken first, and then the one that has been free the longest.
    std::optional<std::pair<Time, int>> best;
    for (int player = 1; player <= kMaxPlayers; ++player) {
      const auto sits_here = [player](const ServedClient& other) {
        return other.admitted() && other.player == player;
      };
      if (options.local_players.contains(player) ||
          std::any_of(clients.begin(), clients.end(), sits_here))
        continue;
      const auto seat = seats_.find(player);
      const std::optional<Time> from =
          seat == seats_.end() || seat->second.unused() ? Time{-1} : seat->second.free_from();
      if (from && *from <= now && (!best || *from < best->first)) best = {*from, player};
    }
    if (best) {
      PlayerSeat& seat = seats_.try_emplace(best->second, best->second, ticket).first->second;
      seat = seat.HandedTo(ticket);
      return best->second;
    }
    return BadInput("the match has all its ", kMaxPlayers,
                    " players, counting those who were just cut off. Join with --spectate");
  }

  void Serve(ServedClient& client) {
    Connection& connection = client.connection;
    if (client.phase == Phase::kCalling) {
      if (now - client.phase_began > kLongestSilence) client.phase = Phase::kGone;
    } else if (client.phase == Phase::kDismissed) {
      if (now - client.phase_began > kFarewellsLast) client.phase = Phase::kGone;
      if (now < client.farewell_due) return;
      connection.SendFarewell(client.farewell, now);
      client.farewell_due = now + kFarewellGap;
    } else if (!client.admitted()) {
      return;
    } else if (connection.SilenceAt(now) > kLongestSilence) {
      Tell(Cat(NameOf(client), " has gone silent, and is dropped"));
      Release(client, Phase::kGone, /*cut_off=*/true);
    } else if (connection.backlog_bytes() > client.backlog_limit_bytes) {
      Dismiss(client, "the connection is too slow for the match");
    } else {
      const std::optional<Tick> latest = history.checkpoint_tick();
      if (client.wants_checkpoint_from && latest && *latest >= *client.wants_checkpoint_from &&
          client.resyncs.Take(now)) {
        client.wants_checkpoint_from.reset();
        history.SendLatest(connection);
      }
      connection.Transmit(now);
    }
  }

  void Dismiss(ServedClient& client, std::string reason) {
    Tell(Cat(client.admitted() ? "expelled " : "refused ", NameOf(client), ": ", reason));
    client.farewell = std::move(reason);
    Release(client, Phase::kDismissed);
  }

  void Release(ServedClient& client, Phase phase, bool cut_off = false) {
    if (client.admitted() && client.player != 0)
      seats_.at(client.player).Vacate(now, cut_off, joiners);
    client.phase = phase;
    client.phase_began = now;
  }

  std::string NameOf(const ServedClient& client) const {
    std::string address = transport.NameOf(client.connection.peer());
    if (!client.admitted()) return address;
    return Cat(client.player == 0 ? "a spectator" : Cat("player", client.player), " at ", address);
  }

  void Tell(const std::string& news) {
    if (options.tell && notices_.Take(now)) options.tell(Printable(Cat(news, ".")));
  }

  Datagram datagram_;
  std::string bytes_;
  std::map<int, PlayerSeat> seats_;
  std::map<PeerId, TokenBucket> hellos_;
  TokenBucket all_hellos_{200, 100};
  TokenBucket notices_{2, 100};
  TokenBucket shed_notices_{0.1, 1};
};

MatchServer::MatchServer(const TraceHeader& header, Transport& transport, Clock& clock,
                         MatchServerOptions options)
    : impl_(std::make_unique<Impl>(header, transport, clock, std::move(options))) {}

MatchServer::~MatchServer() = default;

void MatchServer::Update() {
  impl_->now = impl_->clock.Now();
  impl_->Receive();
  impl_->Transmit();
}

void MatchServer::TakeSamples(Time until, std::vector<Sample>& samples) {
  // A tick is stepped just after its end, and what has come by then need not wait for the next.
  // Only a run that is catching up holds samples back, until it reaches their time.
  const Time limit = until + Seconds(impl_->rate.period_s());
  std::vector<Sample>& waiting = impl_->joiners.samples;
  const auto later = std::find_if(waiting.begin(), waiting.end(),
                                  [limit](const Sample& sample) { return sample.arrival > limit; });
  for (auto sample = waiting.begin(); sample != later; ++sample) {
    sample->arrival = std::min(sample->arrival, until - Duration{1});
    samples.push_back(std::move(*sample));
  }
  waiting.erase(waiting.begin(), later);
}

void MatchServer::Publish(const SteppedTick& tick, std::optional<Checkpoint> checkpoint) {
  const SharedMessage message = impl_->history.Add(tick, std::move(checkpoint));
  for (ServedClient& client : impl_->clients) {
    if (client.admitted()) client.connection.Queue(message);
  }
  impl_->ended = tick.ends_match();
  impl_->now = impl_->clock.Now();
  impl_->Transmit();
}

bool MatchServer::delivered() const {
  return std::all_of(impl_->clients.begin(), impl_->clients.end(), [](const ServedClient& client) {
    return !client.admitted() || client.connection.delivered();
  });
}

std::vector<MatchMember> MatchServer::members() const {
  std::vector<MatchMember> members;
  for (const ServedClient& client : impl_->clients) {
    if (client.admitted()) members.push_back(client.member());
  }
  return members;
}

const MatchServerCounts& MatchServer::counts() const { return impl_->counts; }

std::vector<MismatchReport> MatchServer::TakeMismatches() {
  return std::exchange(impl_->mismatches, {});
}

std::optional<MatchExcerpt> MatchServer::ExcerptTo(Tick tick) const {
  return impl_->history.ExcerptTo(tick);
}

void MatchServer::SendEvidence(MemberId to, Tick tick, std::string_view text) {
  if (ServedClient* client = impl_->Find(to)) {
    client->connection.Queue(impl_->codec.Encode(PackEvidence(tick, text)));
  }
}

void MatchServer::SendSide(MemberId to, std::string_view bytes, SideDelivery delivery) {
  ServedClient* client = impl_->Find(to);
  if (client == nullptr) return;
  impl_->now = impl_->clock.Now();
  if (delivery == SideDelivery::kOnce) {
    client->connection.SendSide(bytes, impl_->now);
  } else {
    client->connection.Queue(impl_->codec.Encode(SideMessage{std::string(bytes)}));
    client->connection.Transmit(impl_->now);
  }
  impl_->transport.Flush();
}

std::vector<MemberMessage> MatchServer::TakeSide() {
  std::vector<MemberMessage> messages;
  for (ServedClient& client : impl_->clients) {
    if (!client.admitted()) continue;
    for (std::string& bytes : client.side) messages.push_back({client.id, std::move(bytes)});
    client.side.clear();
  }
  return messages;
}

}  // namespace afield

#include "io/net/match_client.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/text_encoding.h"
#include "io/net/connection.h"
#include "io/net/handshake.h"
#include "io/net/message_codec.h"
#include "io/net/playout_clock.h"
#include "io/net/sample_outbox.h"

namespace afield {
namespace {

constexpr Duration kHelloGap = Milliseconds(100);
constexpr int kMaxDatagramsPerClientUpdate = 4096;
// The server keeps no more, so a client this far behind does better to start from a checkpoint.
constexpr Duration kFurthestBehind = Seconds(30);
constexpr size_t kCongestedBytes = 32 << 10;
constexpr size_t kMaxSideMessagesKept = 64;
constexpr size_t kMaxEvidenceKept = 4;
constexpr int kFarewellCopies = 3;

absl::Status ServerBrokeProtocol(std::string_view how) {
  return absl::DataLossError(
      Cat("the server broke the protocol: ", how, ". Run the same revision on both machines."));
}

}  // namespace

class MatchClient::Impl {
 public:
  Impl(Transport& to_server, Clock& own_clock, MatchClientOptions client_options)
      : transport(to_server),
        clock(own_clock),
        options(std::move(client_options)),
        outbox(options.tell),
        ticket_(options.ticket.value_or(RandomSecret())) {}

  absl::Status Exchange() {
    const Time last_update = std::exchange(now, clock.Now());
    if (!calling_since_) calling_since_ = now;
    const Tick heard_before = ticks_heard;
    for (int i = 0; i < kMaxDatagramsPerClientUpdate && transport.Receive(datagram_); ++i) {
      AFIELD_RETURN_IF_ERROR(connection ? TakeSealed() : TakeAnswer());
    }
    // Of ticks that come together, only the newest says how late the link is.
    if (ticks_heard > heard_before) {
      playout.Hear(header->rate.StartOf(ticks_heard), now);
      tick_heard_at = now;
    }
    playout.AdvanceTo(now);

    const bool needs_server = connection && !heard_end_;
    if (needs_server && connection->SilenceAt(now) > kLongestSilence) {
      CallAgain("the server has gone silent");
    } else if (needs_server && now - last_update > kLongestSilence) {
      CallAgain("this program was held up, and the server has dropped it");
    } else if (admitted && std::ssize(ticks) > header->rate.TickAt(Time{} + kFurthestBehind)) {
      ticks_received_ = ticks.front().tick;
      ticks.clear();
      heard_end_ = false;
      connection->SendFarewell("it has fallen behind", now);
      CallAgain("this machine has fallen far behind the match");
    }
    if (!connection) return Call();
    Transmit();
    return absl::OkStatus();
  }

  void Transmit() {
    while (admitted && !outbox.empty()) {
      connection->Queue(codec.Encode(SamplesMessage{now, outbox.TakeBatch()}));
    }
    connection->Transmit(now);
    transport.Flush();
  }

  Transport& transport;
  Clock& clock;
  const MatchClientOptions options;
  absl::Status failure;
  Time now;
  MatchCodec codec;
  SampleOutbox outbox;
  PlayoutClock playout;
  std::optional<Connection> connection;
  bool admitted = false;  // On this connection.
  bool left = false;
  int64_t admissions = 0;
  std::optional<TraceHeader> header;
  int player = 0;
  Tick ticks_heard = 0;
  std::optional<Time> tick_heard_at;
  bool up_to_date = false;
  std::optional<Checkpoint> checkpoint;
  std::deque<SteppedTick> ticks;
  std::optional<MismatchMessage> mismatch;  // Until a checkpoint answers it.
  std::vector<ServerEvidence> evidence;
  std::vector<std::string> side;

 private:
  absl::Status Call() {
    const Duration patience = admissions > 0 ? options.patience : options.first_patience;
    if (now - *calling_since_ > patience) {
      return absl::UnavailableError(
          Cat("no answer ", admissions > 0 ? "any more " : "", "in ", patience.seconds(),
              " s. Check that the server is running, its address, and that UDP can reach it."));
    }
    if (!handshake_) handshake_.emplace(options.key);
    if (!hello_due_ || now >= *hello_due_) {
      transport.Send(kServerPeer, handshake_->hello());
      transport.Flush();
      hello_due_ = now + kHelloGap;
    }
    return absl::OkStatus();
  }

  void CallAgain(std::string_view cause) {
    if (admitted) {
      if (options.tell) options.tell(Cat(cause, ". Joining again."));
      calling_since_ = now;
    }
    connection.reset();
    admitted = false;
  }

  absl::Status TakeAnswer() {
    if (!handshake_) return absl::OkStatus();
    AFIELD_ASSIGN_OR_RETURN(const std::optional<HandshakeResult> result,
                            handshake_->Take(datagram_.bytes));
    if (!result) return absl::OkStatus();
    if (admissions > 0 && result->match != match_) {
      return absl::AbortedError("the server has begun another match. Join that one afresh.");
    }
    match_ = result->match;
    handshake_.reset();
    connection.emplace(transport, kServerPeer, result->seal, now, kClientLimits);
    // What one server is shown is of no use at another match.
    connection->Queue(
        codec.Encode(JoinMessage{options.spectator, DeriveSecret(ticket_, "ticket", Cat(match_)),
                                 admissions > 0 ? std::optional(ticks_received_) : std::nullopt}));
    return absl::OkStatus();
  }

  absl::Status TakeSealed() {
    const absl::StatusOr<const WirePacket*> taken = connection->Take(datagram_, now);
    if (!taken.ok()) return ServerBrokeProtocol(std::string(taken.status().message()));
    const WirePacket* packet = *taken;
    if (packet == nullptr) return absl::OkStatus();
    if (packet->farewell) {
      return absl::PermissionDeniedError(
          Cat(admitted ? "the server ended the connection: " : "the server refused: ",
              Printable(*packet->farewell), "."));
    }
    if (packet->side) KeepSide(std::string(*packet->side));
    while (true) {
      const absl::StatusOr<bool> more = connection->NextMessage(bytes_);
      if (!more.ok()) return ServerBrokeProtocol(std::string(more.status().message()));
      if (!*more) return absl::OkStatus();
      std::optional<MatchMessage> message = codec.Decode(bytes_);
      if (!message || !Take(*message)) return ServerBrokeProtocol("a message is malformed");
    }
  }

  bool Take(MatchMessage& message) {
    if (auto* tick = std::get_if<SteppedTick>(&message)) return TakeTick(std::move(*tick));
    if (const auto* parcel = std::get_if<ParcelMessage>(&message)) return TakeParcel(*parcel);
    if (const auto* welcome = std::get_if<WelcomeMessage>(&message)) return TakeWelcome(*welcome);
    auto* aside = std::get_if<SideMessage>(&message);
    if (aside != nullptr) KeepSide(std::move(aside->bytes));
    return aside != nullptr;
  }

  bool IsTickOfRun(Tick tick) const {
    return tick >= 0 && tick <= header->rate.TickAt(Time{} + kMaxTraceDuration);
  }

  bool TakeWelcome(const WelcomeMessage& welcome) {
    if (admitted || !header || !IsTickOfRun(welcome.ticks) || welcome.player < 0 ||
        welcome.player > kMaxPlayers || (welcome.player == 0) != options.spectator) {
      return false;
    }
    if (admissions++ > 0 && options.tell) options.tell("back in the match.");
    admitted = true;
    player = welcome.player;
    ticks_at_welcome_ = welcome.ticks;
    ticks_heard = std::max(ticks_heard, welcome.ticks);
    up_to_date = ticks_received_ >= ticks_at_welcome_;
    outbox.DeclareAgain(player);
    if (mismatch) connection->Queue(codec.Encode(*mismatch));
    return true;
  }

  bool TakeTick(SteppedTick tick) {
    if (!admitted || tick.tick != ticks_received_ || !IsTickOfRun(tick.tick)) return false;
    const Time start = header->rate.StartOf(tick.tick);
    const Time end = header->rate.EndOf(tick.tick);
    for (const Sample& sample : tick.samples) {
      if (sample.arrival < start || sample.arrival >= end) return false;
    }
    heard_end_ = tick.ends_match();
    ticks.push_back(std::move(tick));
    Received(ticks_received_ + 1);
    return true;
  }

  void Received(Tick count) {
    ticks_received_ = count;
    ticks_heard = std::max(ticks_heard, count);
    up_to_date = up_to_date || count >= ticks_at_welcome_;
  }

  bool TakeParcel(const ParcelMessage& parcel) {
    if (parcel.kind == ParcelMessage::Kind::kHeader) {
      if (admissions > 0) return false;
      header = UnpackHeader(parcel);
      return header && header->format_version <= kTraceFormatVersion;
    }
    if (!admitted) return false;
    if (parcel.kind == ParcelMessage::Kind::kEvidence) {
      if (evidence.size() == kMaxEvidenceKept) return true;
      std::optional<std::string> text = UnpackParcel(parcel);
      if (!text) return false;
      evidence.push_back({parcel.tick, *std::move(text)});
      return true;
    }
    checkpoint = UnpackCheckpoint(parcel);
    if (!checkpoint || !IsTickOfRun(checkpoint->tick)) return false;
    ticks.clear();
    mismatch.reset();
    Received(checkpoint->tick + 1);
    return true;
  }

  void KeepSide(std::string bytes) {
    if (side.size() == kMaxSideMessagesKept) side.erase(side.begin());
    side.push_back(std::move(bytes));
  }

  Secret ticket_;
  uint64_t match_ = 0;
  std::optional<ClientHandshake> handshake_;
  std::optional<Time> calling_since_;
  std::optional<Time> hello_due_;
  Tick ticks_received_ = 0;
  Tick ticks_at_welcome_ = 0;
  bool heard_end_ = false;
  Datagram datagram_;
  std::string bytes_;
};

MatchClient::MatchClient(Transport& transport, Clock& clock, MatchClientOptions options)
    : impl_(std::make_unique<Impl>(transport, clock, std::move(options))) {}

MatchClient::~MatchClient() = default;

absl::Status MatchClient::Update() {
  if (impl_->left) return impl_->failure;
  impl_->failure = impl_->Exchange();
  if (!impl_->failure.ok()) Leave();
  return impl_->failure;
}

void MatchClient::Leave(std::string_view reason) {
  if (std::exchange(impl_->left, true) || !impl_->connection) return;
  for (int i = 0; i < kFarewellCopies; ++i) {
    impl_->connection->SendFarewell(reason, impl_->now);
    impl_->transport.Flush();
  }
  impl_->admitted = false;
}

const TraceHeader* MatchClient::header() const {
  return impl_->admissions > 0 ? &*impl_->header : nullptr;
}
int MatchClient::player() const { return impl_->player; }
bool MatchClient::connected() const { return impl_->admitted; }
Duration MatchClient::silence() const {
  return impl_->now - impl_->tick_heard_at.value_or(impl_->now);
}
int64_t MatchClient::reconnections() const { return std::max<int64_t>(impl_->admissions - 1, 0); }
Time MatchClient::now() const { return impl_->playout.now(); }
Duration MatchClient::clock_lead() const { return impl_->playout.lag(); }
Tick MatchClient::ticks_heard() const { return impl_->ticks_heard; }
bool MatchClient::up_to_date() const { return impl_->up_to_date; }

std::optional<Checkpoint> MatchClient::TakeCheckpoint() {
  return std::exchange(impl_->checkpoint, std::nullopt);
}
const SteppedTick* MatchClient::NextTick() const {
  return impl_->ticks.empty() ? nullptr : &impl_->ticks.front();
}
void MatchClient::PopTick() { impl_->ticks.pop_front(); }

void MatchClient::Send(std::span<const Sample> samples) {
  using Link = SampleOutbox::Link;
  Link link = Link::kDown;
  if (connected()) {
    link = impl_->connection->backlog_bytes() > kCongestedBytes ? Link::kCongested : Link::kClear;
  }
  for (const Sample& sample : samples) impl_->outbox.Add(sample, clock_lead(), link);
  if (connected() && !impl_->outbox.empty()) impl_->Transmit();
}

void MatchClient::ReportMismatch(Tick tick, uint64_t hash, bool skip_tick) {
  impl_->mismatch = MismatchMessage{tick, hash, skip_tick};
  if (!connected()) return;
  impl_->connection->Queue(impl_->codec.Encode(*impl_->mismatch));
  impl_->Transmit();
}

std::vector<ServerEvidence> MatchClient::TakeEvidence() {
  return std::exchange(impl_->evidence, {});
}

void MatchClient::SendSide(std::string_view bytes, SideDelivery delivery) {
  if (!connected()) return;
  if (delivery == SideDelivery::kOnce) {
    impl_->connection->SendSide(bytes, impl_->clock.Now());
    impl_->transport.Flush();
  } else {
    impl_->connection->Queue(impl_->codec.Encode(SideMessage{std::string(bytes)}));
    impl_->Transmit();
  }
}

std::vector<std::string> MatchClient::TakeSide() { return std::exchange(impl_->side, {}); }

}  // namespace afield

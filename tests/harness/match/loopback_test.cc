// A server of the test's own, on a loopback port. The match's time is the test's to advance, so
// nothing here depends on how busy the machine is.
#include <arpa/inet.h>
#include <enet/enet.h>

#include "io/devices/descriptor.h"
#include "io/net/enet_transport.h"
#include "io/net/handshake.h"
#include "tests/harness/match/practice_match.h"

namespace afield {
namespace {

class HandWoundClock final : public Clock {
 public:
  Time Now() override { return now; }
  void SleepUntil(Time /*time*/) override {}

  Time now;
};

// Keeps what an eavesdropper would.
class Overheard final : public Transport {
 public:
  explicit Overheard(Transport& transport) : transport_(transport) {}

  void Send(PeerId to, std::string_view bytes) override {
    sent.emplace_back(bytes);
    transport_.Send(to, bytes);
  }
  void Flush() override { transport_.Flush(); }
  bool Receive(Datagram& datagram) override { return transport_.Receive(datagram); }
  void Vouch(PeerId peer) override { transport_.Vouch(peer); }

  std::vector<std::string> sent;

 private:
  Transport& transport_;
};

class Loopback : public testing::Test {
 protected:
  static constexpr Tick kTicks = 480;

  Loopback() {
    run_.Add(std::make_unique<BusyGun>());
    run_.SetLength(kTicks);
  }

  std::unique_ptr<EnetTransport> Dial() {
    return EnetTransport::Dial(listener_->address(), key_).value();
  }
  // Beneath ENet.
  Descriptor DialBare() const {
    Descriptor bare(socket(AF_INET, SOCK_DGRAM, 0));
    const sockaddr_in server{AF_INET, htons(listener_->address().port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(bare.get(), reinterpret_cast<const sockaddr*>(&server), sizeof server), 0);
    return bare;
  }
  MatchGuestOptions Spectator() const { return {.client = {.key = key_, .spectator = true}}; }

  // Without time passing in the match.
  void Admit(PracticeGuest& guest) {
    SystemClock real;
    const Time deadline = real.Now() + Seconds(60);
    while (!guest.guest.client().connected() && guest.status.ok() && real.Now() < deadline) {
      guest.Update();
      listener_->Wait(Milliseconds(1));
      host_.server().Update();
    }
    ASSERT_TRUE(guest.guest.client().connected()) << guest.status;
  }

  // It must turn out as it does with no network at all.
  void PlayUndisturbedBy(PracticeGuest& watcher, const std::function<void()>& each_tick) {
    for (Tick tick = 0; tick < 2 * kTicks && !watcher.guest.ended(); ++tick) {
      each_tick();
      clock_.now = run_.rate().EndOf(tick);
      if (run_.ended()) host_.server().Update();
      ASSERT_THAT(run_.PlayTo(tick + 1, {&log_, &host_}), IsOk());
      watcher.Update();
    }
    auto alone = TallyRun(game_);
    alone.Add(std::make_unique<BusyGun>());
    alone.SetLength(kTicks);
    RunLog expected;
    ASSERT_THAT(alone.Play({&expected}), IsOk());
    EXPECT_TRUE(log_.hashes == expected.hashes);
    ExpectAgreement(watcher, expected);
    EXPECT_EQ(watcher.guest.counts().verified_ticks, kTicks);
  }

  const AccessKey key_{RandomSecret()};
  const GameDefinition game_ = TallyGame();
  afield::Run run_ = TallyRun(game_);
  HandWoundClock clock_;
  const std::unique_ptr<EnetTransport> listener_ =
      EnetTransport::Serve(ServerAddress::Resolve("127.0.0.1:0").value(), key_).value();
  MatchHost host_{run_, game_, *listener_, clock_, {.server = {key_, {1}}}};
  RunLog log_;
};

TEST_F(Loopback, MalformedOversizedRepeatedAndUnauthenticatedPacketsChangeNoHash) {
  const auto line = Dial();
  Overheard overheard(*line);
  PracticeGuest watcher(game_, overheard, clock_, Spectator());
  Admit(watcher);

  const auto stranger = Dial();
  const Descriptor bare = DialBare();
  Random random(1, "noise");
  const auto below = [&random](size_t limit) {
    return static_cast<size_t>(random.Uniform() * static_cast<double>(limit));
  };
  const auto noise = [&below](size_t size) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(below(256));
    return bytes;
  };
  PlayUndisturbedBy(watcher, [&] {
    const std::string copy = overheard.sent[below(overheard.sent.size())];
    std::string damaged = copy;
    damaged[below(damaged.size())] ^= 0x04;
    // Both beneath ENet, and through it.
    for (const std::string& bytes :
         {noise(below(64)), noise(below(1400)), noise(9000), copy, damaged,
          copy.substr(0, 17) + noise(100), ClientHandshake({RandomSecret()}).hello()}) {
      ASSERT_EQ(send(bare.get(), bytes.data(), bytes.size(), 0), bytes.size());
      stranger->Send(kServerPeer, bytes);
    }
    for (Datagram answer; stranger->Receive(answer);) ASSERT_EQ(answer.bytes.size(), 11);
  });
  const MatchServerCounts& counts = host_.server().counts();
  EXPECT_EQ(counts.admitted, 1);
  EXPECT_GT(counts.refused, 0);
  EXPECT_GT(counts.datagrams_ignored, kTicks);
}

TEST_F(Loopback, EmptyAndOversizedDatagramsDelayNothingThatIsBehindThem) {
  const auto line = Dial();
  PracticeGuest leaver(game_, *line, clock_, Spectator());
  Admit(leaver);
  const Descriptor bare = DialBare();
  const std::string junk(5000, 'x');
  for (size_t i = 0; i < 20; ++i)
    ASSERT_GE(send(bare.get(), junk.data(), i % 2 * junk.size(), 0), 0);
  leaver.guest.client().Leave();
  for (int tick = 0; tick < 3 && !host_.server().members().empty(); ++tick) {
    listener_->Wait(Seconds(10));
    host_.server().Update();
  }
  EXPECT_TRUE(host_.server().members().empty());
}

TEST_F(Loopback, EnetIsShownNoReliablePacketsOrFragments) {
  const ENetAddress own{htonl(INADDR_LOOPBACK), 0};
  const ENetAddress server{htonl(INADDR_LOOPBACK), listener_->address().port};
  const std::unique_ptr<ENetHost, decltype(&enet_host_destroy)> other(
      enet_host_create(&own, 1, 1, 0, 0), enet_host_destroy);
  ENetPeer* peer = enet_host_connect(other.get(), &server, 1, 0);
  Datagram datagram;
  ENetEvent event;
  while (enet_host_service(other.get(), &event, 1) == 0) ASSERT_FALSE(listener_->Receive(datagram));
  ASSERT_EQ(event.type, ENET_EVENT_TYPE_CONNECT);
  enet_host_flush(other.get());

  const auto send_packet = [&](const std::string& bytes, uint32_t flags) {
    ASSERT_EQ(enet_peer_send(peer, 0, enet_packet_create(bytes.data(), bytes.size(), flags)), 0);
    enet_host_flush(other.get());
  };
  peer->mtu = ENET_PROTOCOL_MINIMUM_MTU;
  send_packet(std::string(1000, 'f'), ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
  send_packet("reliable", ENET_PACKET_FLAG_RELIABLE);
  send_packet(std::string(1000, 'f'), ENET_PACKET_FLAG_RELIABLE);
  send_packet("plain", ENET_PACKET_FLAG_UNSEQUENCED);
  listener_->Wait(Seconds(10));
  if (!listener_->Receive(datagram)) {
    listener_->Wait(Seconds(10));
    ASSERT_TRUE(listener_->Receive(datagram));
  }
  EXPECT_EQ(datagram.bytes, "plain");
  EXPECT_FALSE(listener_->Receive(datagram));
}

TEST_F(Loopback, APeerThatStopsReadingItsSocketHoldsUpNoTick) {
  const auto line = Dial();
  const auto dead_line = Dial();
  PracticeGuest watcher(game_, *line, clock_, Spectator());
  PracticeGuest stopped(game_, *dead_line, clock_, Spectator());
  Admit(watcher);
  Admit(stopped);
  PlayUndisturbedBy(watcher, [&] {
    // Each tick has reached the watcher before the next is stepped.
    if (watcher.guest.client().ticks_heard() < run_.simulation().ticks()) {
      line->Wait(Seconds(10));
      watcher.Update();
    }
    ASSERT_EQ(watcher.guest.client().ticks_heard(), run_.simulation().ticks());
  });
  EXPECT_EQ(stopped.guest.client().ticks_heard(), 0);
}

TEST_F(Loopback, AFarewellIsHeardEvenIfItsSocketHasClosedSince) {
  auto line = Dial();
  PracticeGuest leaver(game_, *line, clock_, Spectator());
  Admit(leaver);
  leaver.guest.client().Leave();
  line.reset();
  listener_->Wait(Seconds(10));
  host_.server().Update();
  EXPECT_TRUE(host_.server().members().empty());
}

}  // namespace
}  // namespace afield

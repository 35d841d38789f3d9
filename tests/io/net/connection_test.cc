#include "io/net/connection.h"

#include <map>

#include "afield/random.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

// One direction of a link that takes 60 to 90 ms.
class LossyPipe final : public Transport {
 public:
  LossyPipe(const Time& now, double loss, uint64_t seed)
      : now_(now), loss_(loss), random_(seed, "pipe") {}

  void Send(PeerId /*to*/, std::string_view bytes) override {
    EXPECT_LE(bytes.size(), kMaxDatagramBytes);
    if (random_.Uniform() < loss_) return;
    on_way_.emplace(now_ + Milliseconds(60 + 30 * random_.Uniform()), bytes);
  }
  bool Receive(Datagram& datagram) override {
    if (on_way_.empty() || on_way_.begin()->first > now_) return false;
    datagram.bytes = on_way_.extract(on_way_.begin()).mapped();
    return true;
  }

 private:
  const Time& now_;
  double loss_;
  Random random_;
  std::multimap<Time, std::string> on_way_;
};

struct ConnectedPair {
  explicit ConnectedPair(double loss) : down(now, loss, 1), up(now, loss, 2) {}

  // Returns what the client received.
  std::vector<std::string> Pass(Duration time) {
    now = now + time;
    Datagram datagram;
    while (up.Receive(datagram)) EXPECT_TRUE(server.Take(datagram, now).ok());
    while (down.Receive(datagram)) EXPECT_TRUE(client.Take(datagram, now).ok());
    server.Transmit(now);
    client.Transmit(now);
    std::vector<std::string> messages;
    for (std::string message; client.NextMessage(message).value();) messages.push_back(message);
    return messages;
  }

  Time now;
  LossyPipe down;
  LossyPipe up;
  Connection server{down, 0, {1, Secret{1}, Secret{2}}, now, kServerLimits};
  Connection client{up, 0, {1, Secret{2}, Secret{1}}, now, kClientLimits};
};

TEST(Connection, DeliversMessagesOfEverySizeOnceAndInOrderDespiteHeavyLoss) {
  ConnectedPair pair(0.3);
  std::vector<std::string> sent;
  for (size_t size = 0; size < 1100; size += size < 1000 ? 37 : 1) {
    sent.emplace_back(size, static_cast<char>(size));
  }
  sent.emplace_back(1 << 20, 'x');
  for (const std::string& message : sent) pair.server.Queue(message);
  std::vector<std::string> received;
  while (!pair.server.delivered() && pair.now < Time{} + Seconds(60)) {
    for (std::string& message : pair.Pass(Milliseconds(5))) received.push_back(message);
  }
  EXPECT_TRUE(received == sent);
  EXPECT_NEAR(pair.server.traffic().round_trip.seconds(), 0.155, 0.02);
}

// Waiting for a loss to show would take 150 ms more than the 90 of the slowest passage.
TEST(Connection, MendsTheLossOfASmallMessageWithoutARoundTrip) {
  ConnectedPair pair(0.05);
  Duration longest;
  int received = 0;
  for (int tick = 0; tick < 2400; ++tick) {
    pair.server.Queue(std::to_string(pair.now.ns) + std::string(200, ' '));
    for (const std::string& message : pair.Pass(Milliseconds(8))) {
      longest = std::max(longest, pair.now - Time{std::stoll(message)});
      ++received;
    }
  }
  EXPECT_GT(received, 2380);
  EXPECT_LT(longest, Milliseconds(90 + 5 * 8));
}

TEST(Connection, SendsLittleToAPeerThatNeverAnswers) {
  ConnectedPair pair(1);
  for (int tick = 0; tick < 1000; ++tick) {
    pair.server.Queue(std::string(2000, 'x'));
    pair.Pass(Milliseconds(10));
  }
  // One window and the first resends, and then ten signs of life a second.
  EXPECT_LT(pair.server.traffic().datagrams_sent, 2 * kWindowSegments);
}

TEST(ReceiveWindow, RefusesAMessageByItsSizeAlone) {
  ReceiveWindow window(100);
  window.Take({0, std::string_view("\x65\0\0\0", 4)});
  std::string message;
  EXPECT_FALSE(window.NextMessage(message).ok());
}

TEST(SendWindow, RefusesAnAcknowledgementOfWhatWasNeverSent) {
  EXPECT_FALSE(SendWindow().Acknowledge(1, ""));
  EXPECT_FALSE(SendWindow().Acknowledge(0, "\x02"));
}

}  // namespace
}  // namespace afield

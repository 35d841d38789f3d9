#include "sim/network/simulated_network.h"

#include <algorithm>
#include <set>

#include "afield/text.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::HasSubstr;

constexpr int kSent = 10'000;

struct Delivery {
  int number = 0;
  int delay_ms = 0;

  bool operator==(const Delivery&) const = default;
};

// A datagram leaves each millisecond, and is looked for each millisecond.
std::vector<Delivery> Deliveries(std::string_view spec, uint64_t seed = 1, bool upward = true,
                                 int player = 0) {
  SimulatedNetwork network(NetworkSpec::Parse(spec, seed).value(), seed);
  SimulatedNetwork::Machine& client = network.AddClient();
  client.set_player(player);
  Transport& from = upward ? client : network.server();
  Transport& to = upward ? network.server() : client;
  std::vector<Delivery> deliveries;
  for (int ms = 0; ms < kSent + 1000; ++ms) {
    network.AdvanceTo(Time{} + Milliseconds(ms));
    if (ms < kSent) from.Send(upward ? kServerPeer : 1, Cat(ms));
    for (Datagram datagram; to.Receive(datagram);) {
      EXPECT_EQ(datagram.peer, upward ? 1 : kServerPeer);
      const int number = std::stoi(datagram.bytes);
      deliveries.push_back({number, ms - number});
    }
  }
  return deliveries;
}

bool InOrder(const std::vector<Delivery>& deliveries) {
  return std::is_sorted(deliveries.begin(), deliveries.end(),
                        [](const Delivery& a, const Delivery& b) { return a.number < b.number; });
}

TEST(SimulatedNetwork, EachDirectionTakesHalfTheRoundTrip) {
  for (const bool upward : {true, false}) {
    const std::vector<Delivery> deliveries = Deliveries("rtt=150ms", 1, upward);
    EXPECT_EQ(deliveries.size(), kSent);
    EXPECT_TRUE(InOrder(deliveries));
    for (const Delivery& delivery : deliveries) ASSERT_EQ(delivery.delay_ms, 75);
  }
}

TEST(SimulatedNetwork, JitterGoesEitherWayAndReorders) {
  const std::vector<Delivery> deliveries = Deliveries("rtt=150ms,jitter=30ms");
  std::set<int> delays_ms;
  for (const Delivery& delivery : deliveries) delays_ms.insert(delivery.delay_ms);
  EXPECT_NEAR(*delays_ms.begin(), 45, 1);
  EXPECT_EQ(*delays_ms.rbegin(), 105);
  EXPECT_FALSE(InOrder(deliveries));
}

// Within four standard deviations of the binomial.
TEST(SimulatedNetwork, ChancesAreAsAsked) {
  for (const bool upward : {true, false}) {
    EXPECT_NEAR(static_cast<double>(Deliveries("loss=5%", 1, upward).size()), 9500, 88);
  }
  EXPECT_NEAR(static_cast<double>(Deliveries("duplicate=0.1").size()), 11'000, 120);
  const std::vector<Delivery> deliveries = Deliveries("reorder=10%");
  const auto held = std::count_if(deliveries.begin(), deliveries.end(),
                                  [](const Delivery& delivery) { return delivery.delay_ms > 0; });
  EXPECT_NEAR(static_cast<double>(held), 1000, 120);
}

TEST(SimulatedNetwork, PartitionCutsOnlyItsPlayerAndOnlyInItsWindow) {
  EXPECT_EQ(Deliveries("player2:partition@2..3/5", 1, true, 1).size(), kSent);
  for (const bool upward : {true, false}) {
    const std::vector<Delivery> deliveries = Deliveries("player2:partition@2..3/5", 1, upward, 2);
    EXPECT_EQ(deliveries.size(), kSent - 2000);
    for (const Delivery& delivery : deliveries) ASSERT_NE(delivery.number / 1000 % 5, 2);
  }
}

TEST(SimulatedNetwork, SeedAloneDecidesWhatHappens) {
  EXPECT_EQ(Deliveries("random,loss=5%", 7), Deliveries("random,loss=5%", 7));
  EXPECT_NE(Deliveries("loss=5%", 7), Deliveries("loss=5%", 8));
}

TEST(NetworkSpec, LaterPartsOverrideEarlierOnes) {
  const NetworkSpec spec =
      NetworkSpec::Parse(" RTT = 20 ms, loss=1%, player2: rtt=0.3s @5..6 ,", 1).value();
  const Time within = Time{} + Seconds(5.5);
  EXPECT_EQ(spec.At(1, within), (LinkConditions{.round_trip_s = 0.02, .loss = 0.01}));
  EXPECT_EQ(spec.At(2, within), (LinkConditions{.round_trip_s = 0.3, .loss = 0.01}));
  EXPECT_EQ(spec.At(2, Time{}), spec.At(1, within));
  for (uint64_t seed = 0; seed < 200; ++seed)
    EXPECT_THAT(NetworkSpec::Parse("random", seed), IsOk());
}

TEST(NetworkSpec, MistakesAreQuotedWithTheirRemedy) {
  std::string endless;
  for (int i = 0; i < 1000; ++i) endless += "loss=1%,";
  for (const auto& [spec, remedy] :
       std::vector<std::pair<std::string, std::string>>{{"rtt=150", "such as 150ms"},
                                                        {"rtt=-1ms", "0ms to 4s"},
                                                        {"loss=5", "0% to 100%"},
                                                        {"loss=nan", "0% to 100%"},
                                                        {"loss", "after loss="},
                                                        {"lag=1s", "one of rtt, jitter"},
                                                        {"rtt:150ms", "An amount follows"},
                                                        {"player17:loss=1%", "player16"},
                                                        {"partition@5", "a window that ends"},
                                                        {"partition@5..4", "must end after"},
                                                        {endless, "over 256"}}) {
    EXPECT_THAT(std::string(NetworkSpec::Parse(spec, 1).status().message()), HasSubstr(remedy));
  }
}

}  // namespace
}  // namespace afield

// What the server does with a client that has the key, but does not keep to the rules.
#include "io/net/connection.h"
#include "io/net/handshake.h"
#include "io/net/message_codec.h"
#include "tests/harness/match/practice_match.h"

namespace afield {
namespace {

// Joins as player 2, and then sends whatever it is told to.
class UnrulyClient {
 public:
  explicit UnrulyClient(PracticeMatch& match, bool spectator = false)
      : match_(match), machine_(match.network.AddClient()) {
    const ClientHandshake handshake({});
    machine_.Send(kServerPeer, handshake.hello());
    match.Play(0.1);
    Datagram answer;
    machine_.Receive(answer);
    connection_.emplace(machine_, kServerPeer, handshake.Take(answer.bytes).value().value().seal,
                        machine_.Now(), ConnectionLimits{1 << 20, 1e6, 1e6});
    match.each_tick = [this] { Update(); };
    Say(JoinMessage{spectator, RandomSecret()});
  }

  void SayBytes(std::string_view bytes) {
    connection_->Queue(bytes);
    match_.Play(0.5);
  }
  template <typename Message>
  void Say(const Message& message) {
    SayBytes(codec_.Encode(message));
  }
  void Send(std::vector<Sample> samples) {
    Say(SamplesMessage{machine_.Now(), std::move(samples)});
  }

  std::string farewell;
  bool deaf = false;

 private:
  void Update() {
    for (Datagram datagram; !deaf && machine_.Receive(datagram);) {
      const WirePacket* packet = connection_->Take(datagram, machine_.Now()).value();
      if (packet != nullptr && packet->farewell) farewell = *packet->farewell;
    }
    connection_->Transmit(machine_.Now());
  }

  PracticeMatch& match_;
  SimulatedNetwork::Machine& machine_;
  MatchCodec codec_;
  std::optional<Connection> connection_;
};

class Guards : public testing::Test {
 protected:
  static Sample Gun(int player, StreamId stream = 0, Value rig = {}) {
    return {.stream = stream,
            .payload =
                StreamDeclaration{.name = "gun", .role = {player, "gun"}, .rig = std::move(rig)}};
  }
  static Sample Press() { return {.payload = ButtonEdge{0, true}}; }

  // Of a new player 2, who sends their gun's declaration and then these.
  static std::string FarewellAfter(std::vector<Sample> samples) {
    PracticeMatch match("perfect", {.server = {.local_players = {1}}});
    UnrulyClient client(match);
    client.Send({Gun(2)});
    client.Send(std::move(samples));
    EXPECT_EQ(match.log.presses[1], 0);
    EXPECT_TRUE(match.log.All<Command>().empty());
    EXPECT_TRUE(match.log.All<ScanPatch>().empty());
    EXPECT_FALSE(match.run.ended());
    return client.farewell;
  }

  PracticeMatch match_{"perfect", {.server = {.local_players = {1}}}};
};

TEST_F(Guards, AClientIsExpelledForWhatIsNotItsToSend) {
  using ::testing::HasSubstr;
  EXPECT_EQ(FarewellAfter({Press()}), "");
  EXPECT_EQ(FarewellAfter({Gun(1, 1)}), "player2 may not speak for player1");
  EXPECT_THAT(FarewellAfter({{.stream = 7, .payload = ButtonEdge{}}}), HasSubstr("never declared"));
  EXPECT_THAT(FarewellAfter({Gun(2)}), HasSubstr("declared twice"));
  EXPECT_THAT(FarewellAfter({{.payload = Command{"restart"}}}), HasSubstr("operator"));
  EXPECT_THAT(FarewellAfter({{.payload = EndOfRun{}}}), HasSubstr("only the server"));
  EXPECT_THAT(FarewellAfter({{.payload = ScanPatch{"floor"}}}), HasSubstr("only the server"));
}

TEST_F(Guards, AClientIsExpelledForPassingALimit) {
  using ::testing::HasSubstr;
  const auto data = [](size_t bytes) {
    return Sample{.payload = GameData{std::vector<uint8_t>(bytes)}};
  };
  EXPECT_EQ(FarewellAfter({data(65'536)}), "");
  EXPECT_THAT(FarewellAfter({data(65'537)}), HasSubstr("over the limit of 65536"));
  EXPECT_THAT(FarewellAfter({data(300'000)}), HasSubstr("over the limit of 262144"));
  std::vector<Sample> streams;
  for (StreamId stream = 1; stream <= 64; ++stream) streams.push_back(Gun(2, stream));
  EXPECT_THAT(FarewellAfter(streams), HasSubstr("64 streams"));

  UnrulyClient client(match_);
  client.Send({Gun(2)});
  for (int i = 0; i < 3; ++i) client.Send(std::vector(1500, Press()));
  EXPECT_THAT(client.farewell, HasSubstr("far too fast"));
}

TEST_F(Guards, ARecalibrationCountsOnceForEachStreamThatKeepsIt) {
  const Value patch = Value::Object{{"name", std::string(40'000, 'x')}};
  UnrulyClient client(match_);
  client.Send({Gun(2), {.payload = Command{"recalibrate", patch}}});
  for (StreamId stream = 1; stream < 30; ++stream) client.Send({Gun(2, stream)});
  EXPECT_EQ(client.farewell, "");
  client.Send({{.payload = Command{"recalibrate", patch}}});
  EXPECT_THAT(client.farewell, testing::HasSubstr("rigs are limited"));
}

TEST_F(Guards, MeasurementsOverTheRateAreShed) {
  UnrulyClient client(match_);
  client.Send({Gun(2)});
  const Sample pose{.device_time = Time{}, .payload = PoseSample{{}, Quat{}}};
  for (int i = 0; i < 8; ++i) client.Send(std::vector(5000, pose));
  EXPECT_EQ(client.farewell, "");
  // The burst, and 4,000 a second for the four seconds.
  EXPECT_LE(match_.log.All<PoseSample>().size(), 12'000 + 4 * 4000);
  EXPECT_GE(match_.host.server().counts().samples_shed, 40'000 - 28'000);
}

TEST_F(Guards, AJoinersRigCannotReachAnotherPlayer) {
  const Value as_first = Value::Object{
      {"afield_rig", 1}, {"streams", Value::Object{{"*", Value::Object{{"role", "player1/gun"}}}}}};
  UnrulyClient client(match_);
  client.Send({Gun(2),
               Gun(2, 1, as_first),
               {.payload = Command{"recalibrate", as_first}},
               Press(),
               {.stream = 1, .payload = ButtonEdge{0, true}}});
  EXPECT_EQ(match_.log.presses[1], 0);
  EXPECT_EQ(match_.log.presses[2], 2);
  for (const StateField& field : match_.run.simulation().Describe()) {
    if (field.path.find("own_rig") != std::string::npos) continue;
    EXPECT_THAT(field.value, testing::Not(testing::HasSubstr("player1/gun"))) << field.path;
  }
}

TEST_F(Guards, ASpectatorMaySendNothingAndNobodyMaySpeakAsTheServer) {
  UnrulyClient spectator(match_, true);
  spectator.Send({Gun(2)});
  EXPECT_EQ(spectator.farewell, "a spectator may send no samples");
  UnrulyClient impostor(match_);
  impostor.Say(SteppedTick{0, 0, {Gun(2)}});
  EXPECT_EQ(impostor.farewell, "only the server may send that message");
  UnrulyClient babbler(match_);
  babbler.SayBytes("this is no FlatBuffer");
  EXPECT_EQ(babbler.farewell, "a message is malformed");
  EXPECT_TRUE(match_.log.samples.empty());
}

// When each of the player's samples arrived, and all else, is in the hashes.
TEST_F(Guards, APeerThatStopsReadingChangesNothingForTheOthers) {
  const auto play = [](bool deaf) {
    PracticeMatch match("rtt=40ms");
    const PracticeGuest& player = match.Join();
    UnrulyClient other(match, true);
    other.deaf = deaf;
    match.Play(8);
    EXPECT_EQ(match.host.server().members().size(), 2);
    return std::pair(match.log.hashes, player.log.hashes);
  };
  EXPECT_TRUE(play(true) == play(false));
}

// Follows each datagram with a copy, a damaged one, a short one, a long one and an old one.
class EchoingTap final : public Transport {
 public:
  explicit EchoingTap(Transport& network) : network_(network) {}

  void Send(PeerId to, std::string_view bytes) override { network_.Send(to, bytes); }
  bool Receive(Datagram& datagram) override {
    if (!echoes_.empty()) {
      datagram = std::move(echoes_.back());
      echoes_.pop_back();
      return true;
    }
    if (!network_.Receive(datagram)) return false;
    heard_.push_back(datagram);
    const size_t place = heard_.size() % datagram.bytes.size();
    echoes_.assign(4, datagram);
    echoes_[1].bytes[place] ^= 1;
    echoes_[2].bytes.resize(place);
    echoes_[3].bytes.resize(5000);
    echoes_.push_back(heard_[heard_.size() / 2]);
    return true;
  }

 private:
  Transport& network_;
  std::vector<Datagram> heard_;
  std::vector<Datagram> echoes_;
};

TEST_F(Guards, APlayersOwnDatagramsRepeatedOrDamagedChangeNoHash) {
  const auto play = [](const PracticeMatch::Tap& tap) {
    PracticeMatch match("rtt=40ms", {}, tap);
    match.Join();
    match.Play(5);
    EXPECT_GT(match.log.presses[1], 40);
    EXPECT_EQ(match.host.server().counts().datagrams_ignored > 2000, tap != nullptr);
    return match.log.hashes;
  };
  EXPECT_TRUE(play([](Transport& network) { return std::make_unique<EchoingTap>(network); }) ==
              play(nullptr));
}

}  // namespace
}  // namespace afield

// Four nodes watch a visitor steer through a level, over a simulated network.
#include <map>

#include "afield/text.h"
#include "harness/commands/program.h"
#include "harness/match/cave_node.h"
#include "harness/match/match_host.h"
#include "harness/match/swap_barrier.h"
#include "harness/run/run_options.h"
#include "sim/network/simulated_network.h"
#include "tests/support/built_in_games.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::HasSubstr;

constexpr Duration kMoment = Milliseconds(1);

struct Swapped {
  NodeFrame frame;
  Time drawn;
  Time shown;
};

class SimulatedNode {
 public:
  SimulatedNode(const GameCatalog& games, SimulatedNetwork& network, int player)
      : network_(network),
        machine_(network.AddClient()),
        guest_(games, machine_, machine_, {.client = {.spectator = true}}),
        player_(player) {}

  void Update() {
    if (hung || guest_.ended()) return;
    if (!guest_.ready()) return (void)guest_.Update({});
    if (!node_) {
      node_.emplace(
          guest_, machine_, player_, [this](const Simulation&) { return Draw(); },
          [this](const NodeFrame& frame) {
            shown[frame.frame] = {frame, drawn_, network_.now()};
          });
    }
    ASSERT_THAT(node_->Update({}), IsOk());
  }
  const MatchGuest& guest() const { return guest_; }

  Duration drawing = Milliseconds(3);
  bool hung = false;
  std::map<int64_t, Swapped> shown;

 private:
  bool Draw() {
    if (!std::exchange(busy_, true)) drawn_ = network_.now() + drawing;
    busy_ = network_.now() < drawn_;
    return !busy_;
  }

  SimulatedNetwork& network_;
  SimulatedNetwork::Machine& machine_;
  MatchGuest guest_;
  int player_;
  std::optional<CaveNode> node_;
  bool busy_ = false;
  Time drawn_;
};

class Cave {
 public:
  explicit Cave(std::string_view network = "rtt=1ms", double duration_s = 100)
      : prepared_(PrepareScenario(games_, {.scenario = "cave", .duration_s = duration_s}).value()),
        network_(NetworkSpec::Parse(network, 1).value(), 1),
        host_(prepared_.run, *prepared_.game, network_.server(), network_.server(),
              {.server = {.local_players = {1}}}),
        barrier_(host_.server(), network_.server(),
                 [this](std::string_view news) { told += Cat(news, "\n"); }) {
    for (int i = 0; i < 4; ++i) Add();
  }

  SimulatedNode& Add(int player = 1) { return nodes.emplace_back(games_, network_, player); }

  void Play(double seconds) {
    afield::Run& run = prepared_.run;
    for (const Time end = now() + Seconds(seconds); now() < end;) {
      network_.AdvanceTo(now() + kMoment);
      ASSERT_THAT(run.PlayTo(run.rate().TickAt(now()), {&host_, &barrier_}), IsOk());
      if (run.ended()) host_.server().Update();
      for (SimulatedNode& node : nodes) node.Update();
    }
  }

  Time now() const { return network_.now(); }
  const Simulation& simulation() const { return prepared_.run.simulation(); }
  int64_t last_frame() const { return nodes[0].shown.rbegin()->first; }

  // Each of those nodes showed each of those frames alike, and none before all had drawn it.
  void ExpectInStep(const std::vector<size_t>& which, int64_t first, int64_t count) const {
    for (int64_t frame = first; frame < first + count; ++frame) {
      for (const size_t a : which) {
        ASSERT_TRUE(nodes[a].shown.contains(frame)) << "node " << a << ", frame " << frame;
      }
      for (const size_t a : which) {
        for (const size_t b : which) {
          ASSERT_TRUE(nodes[a].shown.at(frame).frame == nodes[b].shown.at(frame).frame) << frame;
          ASSERT_GE(nodes[a].shown.at(frame).shown, nodes[b].shown.at(frame).drawn) << frame;
        }
      }
    }
  }

  // The longest that node 0 has kept one picture, since that frame.
  double LongestPauseS(int64_t first) const {
    double longest_s = 0;
    const Swapped* last = nullptr;
    for (const auto& [frame, swapped] : nodes[0].shown) {
      if (last != nullptr) longest_s = std::max(longest_s, (swapped.shown - last->shown).seconds());
      if (frame >= first) last = &swapped;
    }
    return last != nullptr ? std::max(longest_s, (now() - last->shown).seconds()) : 1e9;
  }

 private:
  GameCatalog games_ = BuiltInGames();
  PreparedRun prepared_;
  SimulatedNetwork network_;
  MatchHost host_;
  SwapBarrier barrier_;

 public:
  std::deque<SimulatedNode> nodes;
  std::string told;
};

TEST(Cave, FourNodesOneOfThemSlowShowTheSameTickInEachOfAThousandFrames) {
  for (const char* network : {"rtt=1ms", "rtt=6ms,jitter=2ms,loss=5%,duplicate=5%"}) {
    Cave cave(network);
    cave.nodes[2].drawing = Milliseconds(30);
    cave.Play(3);
    const int64_t first = cave.last_frame();
    cave.Play(60);
    cave.ExpectInStep({0, 1, 2, 3}, first, 1000);
    const NodeFrame& early = cave.nodes[0].shown.at(first).frame;
    const NodeFrame& late = cave.nodes[0].shown.rbegin()->second.frame;
    const NodeFrame& moved = cave.nodes[0].shown.at(first + 100).frame;
    EXPECT_GT(Distance(early.world_from_head.position_m, moved.world_from_head.position_m), 1);
    // The slow node costs frames, and not time: the walls stay up with the match.
    EXPECT_LT(cave.simulation().ticks() - late.tick, 24);
  }
}

TEST(Cave, NodeThatDiesHoldsTheOthersUpOnceAndANewOneTakesItsPlace) {
  Cave cave;
  cave.Play(3);
  int64_t first = cave.last_frame();
  cave.nodes[3].hung = true;
  cave.Play(1);
  EXPECT_NEAR(cave.LongestPauseS(first), 0.5, 0.05);
  EXPECT_THAT(cave.told, HasSubstr("left behind"));

  const int64_t after = cave.last_frame();
  cave.Play(8);
  cave.ExpectInStep({0, 1, 2}, first, 500);
  cave.Add();
  cave.Play(2);
  first = cave.last_frame();
  cave.Play(2);
  cave.ExpectInStep({0, 1, 2, 4}, first, 100);
  EXPECT_LT(cave.LongestPauseS(after), 0.05);
}

TEST(Cave, NodeThatHangsComesBackWithoutShowingAnOldPicture) {
  // The second outlasts its connection.
  for (const double hang_s : {2.0, 8.0}) {
    Cave cave;
    cave.Play(3);
    cave.nodes[1].hung = true;
    cave.Play(hang_s);
    const int64_t missed = cave.last_frame();
    const size_t shown = cave.nodes[1].shown.size();
    cave.nodes[1].hung = false;
    cave.Play(7);
    const auto resumed = std::next(cave.nodes[1].shown.begin(), static_cast<ptrdiff_t>(shown));
    ASSERT_NE(resumed, cave.nodes[1].shown.end());
    EXPECT_GE(resumed->first, missed);
    cave.ExpectInStep({0, 1, 2, 3}, cave.last_frame() - 101, 100);
  }
}

TEST(Cave, NodeThatIsAlwaysTooSlowIsNeverWaitedFor) {
  Cave cave;
  cave.Play(2);
  const int64_t first = cave.last_frame();
  cave.Add().drawing = Milliseconds(700);
  cave.Play(5);
  EXPECT_LT(cave.LongestPauseS(first), 0.05);
}

TEST(Cave, AnotherPlayersCaveHasABarrierOfItsOwn) {
  Cave cave;
  cave.Add(2).drawing = Milliseconds(200);
  cave.Play(2);
  const int64_t first = cave.last_frame();
  cave.Play(3);
  EXPECT_LT(cave.LongestPauseS(first), 0.05);
  EXPECT_GT(cave.nodes[4].shown.size(), 10);
}

TEST(Cave, NodesFollowTheMatchToItsLastTick) {
  Cave cave("rtt=1ms", 3);
  cave.nodes[1].drawing = Milliseconds(100);
  cave.Play(5);
  for (const SimulatedNode& node : cave.nodes) {
    EXPECT_TRUE(node.guest().ended());
    EXPECT_EQ(node.guest().simulation().hash(), cave.simulation().hash());
  }
}

TEST(SwapMessages, OnlyAWholeMessageOfTheRightKindIsRead) {
  const FrameCue cue{0x0102030405, 0xff00ff};
  const std::string bytes = cue.Encode();
  EXPECT_EQ(bytes, std::string("c\5\4\3\2\1\0\xff\0\xff\0\0\0", 13));
  EXPECT_EQ(FrameCue::Decode(bytes), cue);
  EXPECT_FALSE(FrameDrawn::Decode(bytes));
  EXPECT_FALSE(FrameCue::Decode(bytes + "x"));
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(FrameCue::Decode(bytes.substr(0, size)));
  }
  for (const int player : {0, kMaxPlayers + 1}) {
    EXPECT_FALSE(FrameDrawn::Decode(FrameDrawn{player, 1}.Encode()));
  }
}

}  // namespace
}  // namespace afield

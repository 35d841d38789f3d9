#include "harness/match/ticket_file.h"
#include "tests/harness/match/practice_match.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kPoorLink = "rtt=150ms,jitter=30ms,loss=5%,duplicate=5%";

TEST(Match, PlayersAndALateSpectatorAgreeOnEveryTickOverAPoorLink) {
  PracticeMatch match(kPoorLink);
  const PracticeGuest& first = match.Join();
  const PracticeGuest& second = match.Join();
  match.Play(12);
  const PracticeGuest& late = match.Watch();
  match.Play(3);
  match.End();
  for (const PracticeGuest* player : {&first, &second}) {
    ExpectAgreement(*player, match.log);
    EXPECT_EQ(player->guest.counts().verified_ticks, match.run.simulation().ticks());
    EXPECT_GT(player->gun->presses, 140);
    EXPECT_EQ(match.log.presses[player->guest.player()], player->gun->presses);
  }
  ExpectAgreement(late, match.log);
  EXPECT_EQ(late.guest.counts().first_tick, 1200);
  EXPECT_EQ(late.guest.counts().verified_ticks, match.run.simulation().ticks() - 1200);
}

TEST(Match, PosesKeepTheirSpacingAndPressesSayWhatWasSeen) {
  PracticeMatch match(kPoorLink);
  match.Join();
  match.Play(15);
  std::optional<Time> last;
  int presses = 0;
  for (const Sample& sample : match.log.samples) {
    if (sample.arrival < Time{} + Seconds(5)) continue;
    if (const auto* edge = std::get_if<ButtonEdge>(&sample.payload)) {
      // The round trip, both directions' jitter, and a tick or two of waiting at each end.
      ASSERT_NEAR((sample.arrival - edge->seen.value()).seconds(), 0.19, 0.08);
      ASSERT_EQ(sample.device_time, last) << "the pose that it was aimed by";
      ++presses;
    } else if (const auto before = std::exchange(last, sample.device_time)) {
      ASSERT_NEAR((last.value() - *before).seconds(), 0.010, 0.009);
    }
  }
  EXPECT_NEAR(presses, 200, 3);
}

TEST(Match, AShortPartitionLosesNoPress) {
  PracticeMatch match("rtt=40ms,partition@2..5.5");
  const PracticeGuest& player = match.Join();
  match.Play(8);
  match.End();
  ExpectAgreement(player, match.log);
  EXPECT_EQ(player.guest.client().reconnections(), 0);
  EXPECT_EQ(match.log.presses[1], player.gun->presses);
}

TEST(Match, AfterALongPartitionAPlayerComesBackWithTheSameStreams) {
  for (const auto& [outage, seconds] : {std::pair{"2..9", 11}, std::pair{"2..31", 33}}) {
    PracticeMatch match(std::string("rtt=40ms,player1:partition@") + outage);
    const PracticeGuest& player = match.Join();
    match.Play(1);
    match.Join();
    match.Play(seconds);
    const int before = match.log.presses[1];
    match.Play(1);
    EXPECT_NEAR(match.log.presses[1] - before, 10, 1);
    match.End();
    ExpectAgreement(player, match.log);
    EXPECT_EQ(player.guest.player(), 1);
    EXPECT_EQ(player.guest.client().reconnections(), 1);
    EXPECT_EQ(match.log.All<StreamDeclaration>().size(), 2);
    EXPECT_THAT(match.log.All<LinkStatus>(), ElementsAre(LinkStatus{false, "left the match"},
                                                         LinkStatus{true, "back in the match"}));
  }
}

TEST(Match, OnlyItsTicketTakesASeatBack) {
  PracticeMatch match("perfect", {.server = {.local_players = {1}}});
  const MatchGuestOptions with_ticket{.client = {.ticket = RandomSecret()}};
  PracticeGuest& before = match.Join(with_ticket);
  match.Play(1);
  before.guest.client().Leave();
  const PracticeGuest& stranger = match.Join();
  match.Play(1);
  const PracticeGuest& again = match.Join(with_ticket);
  match.Play(1);
  const PracticeGuest& elsewhere = match.Join(with_ticket);
  match.Play(1);
  EXPECT_EQ(before.guest.player(), 2);
  EXPECT_EQ(stranger.guest.player(), 3);
  EXPECT_EQ(again.guest.player(), 2);
  EXPECT_EQ(elsewhere.guest.player(), 2);
  EXPECT_THAT(again.error(), HasSubstr("joined again from elsewhere"));
}

TEST(Match, TheSeventeenthVisitorToAnEmptyMatchGetsTheSeatThatWasLeftFirst) {
  PracticeMatch match;
  for (int visitor = 1; visitor <= 18; ++visitor) {
    PracticeGuest& guest = match.Join();
    match.Play(0.5);
    ASSERT_EQ(guest.guest.player(), (visitor - 1) % 16 + 1) << guest.error();
    guest.guest.client().Leave();
    guest.frozen = true;
    match.Play(0.1);
  }
  EXPECT_GT(match.log.presses[1], match.log.presses[3]);
}

TEST(Match, APlayerWhoIsHeldUpBeforeSendingAnythingKeepsTheirNumber) {
  PracticeMatch match;
  PracticeGuest& slow = match.Join();
  match.each_tick = [&slow] { slow.frozen = slow.guest.ready(); };
  match.Play(7);
  ASSERT_THAT(match.log.samples, testing::IsEmpty());
  const PracticeGuest& next = match.Join();
  match.Play(1);
  match.each_tick = nullptr;
  slow.frozen = false;
  match.Play(1);
  EXPECT_EQ(slow.guest.client().reconnections(), 1);
  EXPECT_EQ(slow.guest.player(), 1);
  EXPECT_EQ(next.guest.player(), 2);
}

TEST(Match, AClientKnowsHowLongTheServerHasBeenSilent) {
  PracticeMatch match("partition@1..100");
  const MatchClient& client = match.Join().guest.client();
  match.Play(0.9);
  EXPECT_LT(client.silence().seconds(), 0.02);
  match.Play(7.1);
  EXPECT_NEAR(client.silence().seconds(), 7, 0.02);
}

TEST(Match, Holds16PlayersAnd32SpectatorsAndTellsTheNextWhyNot) {
  PracticeMatch match;
  for (int i = 0; i < 16; ++i) match.Join();
  for (int i = 0; i < 32; ++i) match.Watch();
  match.Play(0.5);
  const PracticeGuest& player = match.Join();
  const PracticeGuest& spectator = match.Watch();
  match.Play(0.5);
  match.End();
  EXPECT_THAT(player.error(), HasSubstr("all its 16 players"));
  EXPECT_THAT(spectator.error(), HasSubstr("all its 32 spectators"));
  EXPECT_EQ(match.run.simulation().world().players().size(), 16);
  for (size_t i = 0; i < 48; ++i) ExpectAgreement(match.guests[i], match.log);
}

TEST(Match, AMismatchIsWrittenUpByBothSidesAndMendedFromACheckpoint) {
  const ScratchFolder at_server;
  const ScratchFolder at_client;
  PracticeMatch match("rtt=40ms", {.evidence_folder = at_server.path()});
  bool glitched = false;
  const PracticeGuest& player =
      match.Join({.evidence_folder = at_client.path()}, TallyGame([&glitched](Tick tick) {
                   return tick == 1500 && !std::exchange(glitched, true) ? 1000 : 0;
                 }));
  match.Play(15);
  match.End();
  const MatchGuestCounts& counts = player.guest.counts();
  EXPECT_EQ(counts.mismatches, 1);
  EXPECT_EQ(counts.resyncs, 1);
  EXPECT_EQ(counts.verified_ticks, match.run.simulation().ticks());
  EXPECT_EQ(player.guest.simulation().hash(), match.run.simulation().hash());
  EXPECT_EQ(match.log.presses[1], player.gun->presses);

  int presses = 0;
  for (const Sample& sample : match.log.samples) {
    const auto* edge = std::get_if<ButtonEdge>(&sample.payload);
    if (edge != nullptr && edge->pressed && sample.arrival < TickRate{}.EndOf(1500)) ++presses;
  }
  const std::string servers = ContentsOf(at_server.Path("mismatch-1500-server.txt"));
  EXPECT_THAT(servers, HasSubstr("game.presses = " + std::to_string(presses) + "\n"));
  EXPECT_EQ(ContentsOf(at_client.Path("mismatch-1500-server.txt")), servers);
  EXPECT_THAT(ContentsOf(at_client.Path("mismatch-1500-client.txt")),
              HasSubstr("game.presses = " + std::to_string(presses + 1000) + "\n"));
}

TEST(Match, AMismatchThatRepeatsIsPassedByTheNextCheckpoint) {
  for (const Tick bad : {Tick{300}, Tick{1500}, Tick{2399}}) {
    PracticeMatch match("rtt=40ms");
    const PracticeGuest& player =
        match.Join({}, TallyGame([bad](Tick tick) { return tick == bad; }));
    match.Play(21);
    match.End();
    EXPECT_EQ(player.guest.counts().mismatches, 1);
    EXPECT_THAT(player.guest.counts().resyncs, testing::AnyOf(1, 2));
    EXPECT_EQ(player.guest.counts().verified_ticks,
              match.run.simulation().ticks() - (1200 - bad % 1200));
    EXPECT_EQ(player.guest.simulation().hash(), match.run.simulation().hash());
  }
}

TEST(Match, RefusesAWrongKeyAnotherRevisionAnotherGameAndABadRig) {
  const AccessKey key{RandomSecret()};
  PracticeMatch match("rtt=40ms", {.server = {.key = key}});
  GameDefinition revised = TallyGame();
  revised.revision = 2;
  GameDefinition renamed = TallyGame();
  renamed.name = "other";
  const PracticeGuest& wrong_key = match.Join({.client = {.key = {RandomSecret()}}});
  const PracticeGuest& wrong_revision = match.Join({.client = {.key = key}}, revised);
  const PracticeGuest& wrong_game = match.Join({.client = {.key = key}}, renamed);
  const PracticeGuest& wrong_rig = match.Join(
      {.client = {.key = key}, .rig = Value::Object{{"afield_rig", 1}, {"eye_hieght_m", 1}}});
  match.Play(1);
  EXPECT_THAT(wrong_key.error(), HasSubstr("wrong key"));
  EXPECT_THAT(wrong_revision.error(), HasSubstr("has revision 2 of the game"));
  EXPECT_THAT(wrong_game.error(), HasSubstr("tally"));
  EXPECT_THAT(wrong_rig.error(), HasSubstr("eye_height_m"));
  EXPECT_THAT(match.log.samples, testing::IsEmpty());

  const PracticeGuest& player = match.Join({.client = {.key = key}});
  match.Play(1);
  EXPECT_EQ(player.guest.player(), 1) << "those who were refused hold no seat";
}

TEST(Match, AClientGivesUpOnASilentServer) {
  PracticeMatch match("partition@0..100");
  const PracticeGuest& player = match.Join();
  match.Play(9.5);
  EXPECT_THAT(player.status, IsOk());
  match.Play(1);
  EXPECT_THAT(player.error(), HasSubstr("no answer in 10 s"));
}

TEST(Match, SideMessagesPassBothWaysAndChangeNothing) {
  PracticeMatch match("rtt=40ms");
  MatchClient& client = match.Watch().guest.client();
  MatchServer& server = match.host.server();
  match.Play(0.5);
  const std::string largest(kMaxSideMessageBytes, 'x');
  client.SendSide(largest, SideDelivery::kOnce);
  server.SendSide(server.members().at(0).id, "swap", SideDelivery::kReliable);
  match.Play(0.1);
  EXPECT_EQ(server.TakeSide().at(0).bytes, largest);
  EXPECT_THAT(client.TakeSide(), ElementsAre("swap"));
  EXPECT_THAT(match.log.samples, testing::IsEmpty());
}

TEST(TicketFile, GivesEachProgramItsOwnTicketAndAnEndedOnesToTheNext) {
  const ScratchFolder folder;
  const std::string path = folder.Path("state/ticket");
  const uint16_t server = 7777;
  std::optional<ClaimedTicket> first = ClaimTicket(path, server).value();
  const ClaimedTicket second = ClaimTicket(path, server).value();
  const Secret firsts = first->ticket;
  EXPECT_NE(second.ticket, firsts);
  first.reset();
  EXPECT_EQ(ClaimTicket(path, server).value().ticket, firsts);
  EXPECT_NE(ClaimTicket(folder.Path("another"), server).value().ticket, firsts);

  const std::string notes = folder.Write("notes", "not a ticket");
  EXPECT_FALSE(ClaimTicket(notes, server).ok());
  EXPECT_EQ(ContentsOf(notes), "not a ticket");
}

}  // namespace
}  // namespace afield

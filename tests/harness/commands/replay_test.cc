#include <set>

#include "afield/text.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

using ReplayTest = CliTest;

TEST_F(ReplayTest, RealRecordingsArePlayedAndEveryTickVerified) {
  AFIELD_NEEDS_REAL_DATA();
  for (const char* file :
       {"walks/belval_crosscall_phone.nmea", "poses/tum_fr1_xyz.txt", "poses/tum_fr2_desk.txt"}) {
    SCOPED_TRACE(file);
    const Value made =
        sh_(Cat("afield import \"$DATA\"/", file, " --bot gun -o run.mcap --json")).Json();
    for (const char* event : {"killed", "damaged", "picked_up"}) {
      EXPECT_FALSE(At(made, Cat("event_counts/", event)).is_null()) << event;
    }
    const Value replayed = At(sh_("afield replay run.mcap --check sync --json").Json(), "traces/0");
    EXPECT_EQ(At(replayed, "ok"), Value(true));
    EXPECT_EQ(At(replayed, "verified_ticks"), At(made, "ticks"));
    EXPECT_EQ(At(replayed, "final_hash"), At(made, "final_hash"));
  }
}

TEST_F(ReplayTest, EachCheckpointLeadsToTheNextInANewProcessWithOtherGarbageOnTheHeap) {
  Stroll(60);
  for (int from_s = 0; from_s < 60; from_s += 10) {
    const Outcome outcome =
        sh_(Cat("MALLOC_PERTURB_=", 1 + 4 * from_s, " afield replay run.mcap --json --from ",
                from_s, " --to ", from_s + 10));
    EXPECT_THAT(outcome, Passes());
    EXPECT_EQ(At(outcome.Json(), "traces/0/verified_ticks"), Value(1200));
  }
}

TEST_F(ReplayTest, DamageAnywhereFailsWhateverPartIsPlayed) {
  Stroll(60);
  std::string bytes = ContentsOf(sh_.folder.Path("run.mcap"));
  bytes.replace(bytes.size() * 4 / 10, 2000, 2000, 'x');  // At about 24 s.
  sh_.folder.Write("bad.mcap", bytes);
  for (const char* part : {"", "--to 5", "--from 12", "--from 45"}) {
    EXPECT_THAT(sh_(Cat("afield replay bad.mcap ", part)), Exits(1, "damaged or incomplete"));
  }
  EXPECT_EQ(Replayed("bad.mcap --from 45", "final_hash"), Replayed("run.mcap", "final_hash"));
  ASSERT_THAT(sh_("afield recover bad.mcap -o good.mcap"), Passes());
  EXPECT_THAT(sh_("afield replay good.mcap --from 45"),
              Exits(1, "none of these ticks has recorded"));
  EXPECT_THAT(sh_("afield replay good.mcap --from 45 --check invariants"), Passes());
  EXPECT_THAT(sh_("afield replay good.mcap"), Exits(1, "none of the last"));
  EXPECT_THAT(sh_("afield replay good.mcap --to 10"), Passes());
  EXPECT_THAT(sh_("afield replay good.mcap --update && afield replay good.mcap"), Passes());
}

TEST_F(ReplayTest, ARigEntryThatNamesNoStreamIsNamed) {
  sh_.folder.Write("walk.tum", "0 0 0 1.7 0 0 0 1\n0.5 0.5 0 1.7 0 0 0 1\n1 1 0 1.7 0 0 0 1\n");
  ASSERT_THAT(sh_("afield import walk.tum -o walk.mcap"), Passes());
  const auto replay_with = [this](const char* key) {
    sh_.folder.Write("rig.json",
                     Cat(R"({"afield_rig": 1, "streams": {")", key, R"(": {"latency_s": 0.1}}})"));
    return sh_("afield replay walk.mcap --rig rig.json --check invariants");
  };
  EXPECT_THAT(replay_with("Walk.tum"), Exits(2, "is not applied to \"walk.tum\""));
  EXPECT_THAT(replay_with("hike.nmea"), Exits(0, "\"hike.nmea\" does nothing"));
  EXPECT_EQ(replay_with("walk.tum").err, "");
}

TEST_F(ReplayTest, AnUpdateKeepsTheGameAndWaitsForUnreadExpectations) {
  Stroll(2);
  const std::string before = ContentsOf(sh_.folder.Path("run.mcap"));
  EXPECT_THAT(sh_("afield replay run.mcap --update --level spheres"),
              Exits(2, "that level is for"));
  sh_.folder.Write("checks.json", R"({"expect": [{"event": "killed"}]})");
  EXPECT_THAT(sh_("afield replay . --update --level empty"), Exits(2, "Nothing was updated"));
  EXPECT_EQ(ContentsOf(sh_.folder.Path("run.mcap")), before);
}

TEST_F(ReplayTest, AMillimetreInOneSampleFailsAtThatSamplesTick) {
  Stroll();
  Forge("run.mcap", "forged.mcap", nullptr, [](TraceRecord& record) {
    auto* sample = std::get_if<Sample>(&record);
    if (sample != nullptr && sample->stream == 0 && sample->arrival == Time{} + Seconds(9.95)) {
      std::get<PoseSample>(sample->payload).position_m.x += 0.001;
    }
  });
  EXPECT_EQ(Replayed("forged.mcap", "first_divergent_tick"), Value(1194));
  EXPECT_THAT(sh_("afield replay forged.mcap"),
              Exits(1, "At the next checkpoint, tick 1199 (10.000 s), these fields differ"));
  EXPECT_THAT(sh_("afield diff run.mcap forged.mcap"),
              Exits(1, "The samples first differ in tick 1194"));
}

TEST_F(ReplayTest, TagsNeitherMissADivergenceNorVouchForOne) {
  sh_.folder.Write("a.tum", "0 0 0 1.7 0 0 0 1\n2.5 1 0 1.7 0 0 0 1\n4 2 0 1.7 0 0 0 1\n");
  ASSERT_THAT(sh_("afield import a.tum --level empty -o run.mcap"), Passes());
  EXPECT_EQ(Replayed("run.mcap --to 2.5", "verified_ticks"), Value(300));
  // The worst luck: every tag agrees, and only the whole hash after them does not.
  Forge("run.mcap", "forged.mcap", nullptr, [](TraceRecord& record) {
    if (auto* batch = std::get_if<HashBatch>(&record)) batch->hashes.back() ^= uint64_t{1} << 40;
  });
  EXPECT_THAT(sh_("afield replay forged.mcap"), Exits(1, "diverged at tick 480"));
  Forge("run.mcap", "forged.mcap", nullptr, [](TraceRecord& record) {
    if (auto* batch = std::get_if<HashBatch>(&record)) batch->hashes.at(300) ^= 1;
  });
  EXPECT_THAT(sh_("afield replay forged.mcap"), Exits(1, "its hash ended in"));
  EXPECT_EQ(Replayed("forged.mcap", "first_divergent_tick"), Value(300));
  EXPECT_EQ(Replayed("forged.mcap", "verified_ticks"), Value(297));
  EXPECT_THAT(sh_("afield replay forged.mcap --to 2.5"), Passes());
  EXPECT_EQ(Replayed("forged.mcap --to 2.5", "verified_ticks"), Value(297));
}

TEST_F(ReplayTest, ARecordedEventThatNeverHappenedFails) {
  Stroll();
  Forge("run.mcap", "forged.mcap", nullptr, [](TraceRecord& record) {
    if (auto* recorded = std::get_if<RecordedEvent>(&record))
      recorded->event.subject.name = "nobody";
  });
  EXPECT_THAT(sh_("afield replay forged.mcap"), Exits(1, "the trace holds other events"));
}

TEST_F(ReplayTest, NothingToReplayIsAFailure) {
  EXPECT_THAT(sh_("mkdir none && afield replay none --junit j.xml"),
              Exits(1, "there are no traces"));
  EXPECT_THAT(ContentsOf(sh_.folder.Path("j.xml")), HasSubstr("failures=\"1\""));
  Stroll(1);
  EXPECT_THAT(sh_("afield replay run.mcap --from 1"), Exits(1, "no tick to replay"));
  const TraceHeader header = TraceReader::Open(sh_.folder.Path("run.mcap"))->header();
  ASSERT_THAT(
      TraceWriter::Create(OutputFile::CreateInPlace(sh_.folder.Path("bare.mcap")).value(), header),
      IsOk());
  EXPECT_THAT(sh_("afield replay bare.mcap"), Exits(1, "no tick to replay"));
}

TEST_F(ReplayTest, StartingInTheMiddleKeepsAnEarlierRecalibration) {
  sh_.folder.Write("s.json",
                   R"({"afield_scenario": 1, "duration_s": 40, "sources": [{"kind": "walker"},
    {"kind": "keyframes", "role": "hand", "commands": [
      {"t_s": 1, "name": "recalibrate", "arguments": {"play_space": {"position_m": [0, 0, 5]}}}]}]})");
  const Value made = sh_("afield simulate s.json -o run.mcap --json").Json();
  EXPECT_EQ(Replayed("run.mcap --from 30", "final_hash"), At(made, "final_hash"));
  for (const char* trace :
       {"cat run.mcap >part.mcap", "afield cut run.mcap --from 30 --fresh -o part.mcap >&2"}) {
    const Value last =
        sh_(Cat(trace, " && afield export part.mcap poses --role head | tail -1")).Json();
    EXPECT_NEAR(*At(last, "position_m/2").number(), 6.65, 0.05) << trace;
  }
}

TEST_F(ReplayTest, AnotherRevisionIsComparedByEventsUntilItIsUpdated) {
  Stroll();
  Forge("run.mcap", "old.mcap", [](TraceHeader& header) { ++header.revision.game; });
  EXPECT_THAT(sh_("afield replay old.mcap"), Exits(0, "comparing events instead of bits"));
  EXPECT_THAT(sh_("afield replay old.mcap --check bits"), Exits(2, "recorded by revision"));
  EXPECT_THAT(sh_("afield replay old.mcap --from 12"), Passes());
  EXPECT_THAT(sh_("afield replay old.mcap --update"),
              Exits(0, "no event was added, lost or moved"));
  EXPECT_THAT(sh_("afield diff old.mcap run.mcap"), Exits(0, "the same, bit for bit"));
  EXPECT_THAT(sh_("ls -i old.mcap >before && afield replay old.mcap --update && ls -i old.mcap | "
                  "cmp before"),
              Passes());
}

TEST_F(ReplayTest, EventsMayMoveWithinTheToleranceButNotChange) {
  Stroll();
  Forge("run.mcap", "seeded.mcap", [](TraceHeader& header) { ++header.setup.seed; });
  EXPECT_THAT(sh_("afield replay seeded.mcap --check events"), Exits(1, "First for"));
  EXPECT_THAT(sh_("afield replay seeded.mcap --update"), Exits(0, "First for"));
  EXPECT_THAT(sh_("afield replay seeded.mcap"), Passes());

  // Ticks of 100 ms make the one shot come at 1.1 s instead of 1.017 s.
  sh_.folder.Write("s.json",
                   R"({"afield_scenario": 1, "level": "empty", "duration_s": 3, "sources": [
    {"kind": "walker"}, {"kind": "keyframes", "role": "gun", "presses": [{"t_s": 1.01}]}]})");
  sh_.folder.Write("slow.json", R"({"afield_level": 1, "game": "shooter", "rate_hz": 10})");
  ASSERT_THAT(sh_("afield simulate s.json -o shot.mcap"), Exits(0, "fired 1"));
  const std::string slow =
      "afield replay shot.mcap --level slow.json --tolerance-fields 0.1 --ignore "
      "shot_missed.aim_quality";
  EXPECT_THAT(sh_(slow), Passes());
  EXPECT_THAT(sh_(slow + " --tolerance-s 0.05"), Exits(1, "the events differ"));
}

TEST_F(ReplayTest, AWideToleranceDoesNotExcuseEventsThatNeverCome) {
  sh_.folder.Write("s.json", R"({"afield_scenario": 1, "duration_s": 5, "sources": [
    {"kind": "walker", "route_m": [[0, 0, 0], [9, 0, 0]]}], "level": {"afield_level": 1, "game": "shooter",
    "entities": [{"class": "armour", "position_m": [3, 0, 0]}]}})");
  ASSERT_THAT(sh_("afield simulate s.json -o run.mcap"), Exits(0, "picked_up 1"));
  EXPECT_THAT(sh_("afield replay run.mcap --level empty --tolerance-s 60"),
              Exits(1, "picked_up: recorded 1, now 0"));
}

TEST_F(ReplayTest, UpdateKeepsAPrivateTracePrivate) {
  Stroll(1);
  Forge("run.mcap", "old.mcap", [](TraceHeader& header) { ++header.revision.game; });
  EXPECT_THAT(sh_("chmod 600 old.mcap && afield replay old.mcap --update && ls -l old.mcap"),
              Exits(0, "-rw-------"));
}

TEST_F(ReplayTest, UpdateLeavesAFailingTraceAndItsExpectationsAlone) {
  Stroll();
  Forge("run.mcap", "old.mcap", [](TraceHeader& header) { ++header.revision.game; });
  sh_.folder.Write("old.expect.json", R"({"expect": [{"event": "killed", "count": 0}]})");
  const std::string before = ContentsOf(sh_.folder.Path("old.mcap"));
  EXPECT_THAT(sh_("afield replay old.mcap --update"), Exits(1, "left as it is"));
  EXPECT_TRUE(ContentsOf(sh_.folder.Path("old.mcap")) == before);
  EXPECT_THAT(sh_("afield replay old.mcap --update --from 1"),
              Exits(2, "never changes a trace's samples"));
}

TEST_F(ReplayTest, ARetuneFailsUntilItIsAccepted) {
  // Each of today's pellets does 4 damage, so this is a trace from before a retune.
  sh_.folder.Write("weak.json", R"({"afield_level": 1, "game": "shooter",
    "content": {"weapons": {"shotgun": {"damage": 1}}}, "entities": [{"class": "ogre", "position_m": [6, 0, 0]}]})");
  ASSERT_THAT(sh_("afield simulate stroll --level weak.json --duration 9 -o run.mcap"),
              Exits(0, "shot_hit"));
  Forge("run.mcap", "old.mcap", [](TraceHeader& header) {
    header.setup.level.Merge(Value::Object{{"content", {}}});
  });
  const std::string samples = sh_("afield export old.mcap samples").out;

  EXPECT_THAT(sh_("afield replay old.mcap"), Exits(1, "differs in damage"));
  EXPECT_THAT(sh_("afield replay old.mcap --content recorded"), Exits(0, "bits"));
  EXPECT_THAT(sh_("afield replay old.mcap --update"),
              testing::AllOf(Exits(0, "content.weapons.shotgun.damage: recorded 1, now 4"),
                             Exits(0, "shot_hit.damage: in")));
  EXPECT_THAT(sh_("afield replay old.mcap"), Exits(0, "bits"));
  EXPECT_EQ(sh_("afield export old.mcap samples").out, samples);
}

TEST_F(ReplayTest, UpdateAcceptsALevelAndARig) {
  Stroll(8);
  const std::string samples = sh_("afield export run.mcap samples").out;
  sh_.folder.Write("rig.json", R"({"afield_rig": 1, "eye_height_m": 1.2})");
  EXPECT_THAT(sh_("afield replay run.mcap --update --level empty --rig rig.json"),
              Exits(0, R"(level.name: recorded "roam", now "empty")"));
  const RunSetup setup = TraceReader::Open(sh_.folder.Path("run.mcap"))->header().setup;
  EXPECT_EQ(At(setup.level, "name"), Value("empty"));
  EXPECT_EQ(At(setup.rig, "eye_height_m"), Value(1.2));
  EXPECT_THAT(sh_("afield replay run.mcap"), Exits(0, "bits"));
  EXPECT_EQ(sh_("afield export run.mcap samples").out, samples);
}

TEST_F(ReplayTest, ABotAimsAfreshWhereRecordedShotsWouldMiss) {
  Stroll(60);
  Forge("run.mcap", "other.mcap", [](TraceHeader& header) { ++header.setup.seed; });
  sh_.folder.Write("other.expect.json",
                   R"({"expect": [{"event": "shot_hit", "count": {"min": 20}}]})");
  EXPECT_THAT(sh_("afield replay other.mcap --check invariants"), Exits(1, "shot_hit"));
  EXPECT_THAT(sh_("afield replay other.mcap --bot gun"), Exits(0, "invariants"));
}

TEST_F(ReplayTest, AnotherGamesTraceIsRefusedByNameButCanStillBeRead) {
  Stroll(2);
  Forge("run.mcap", "chess.mcap", [](TraceHeader& header) { header.setup.game = "chess"; });
  for (const char* command :
       {"replay chess.mcap", "export chess.mcap poses", "cut chess.mcap -o c.mcap"}) {
    EXPECT_THAT(sh_(Cat("afield ", command)), Exits(2, "\"chess\"")) << command;
  }
  for (const char* command :
       {"info chess.mcap", "export chess.mcap events", "recover chess.mcap -o r.mcap"}) {
    EXPECT_THAT(sh_(Cat("afield ", command)), Passes()) << command;
  }
}

TEST_F(ReplayTest, ACutOrSpoiltTraceIsNeverGoodUntilItIsRecovered) {
  Stroll(4);
  const std::string whole = ContentsOf(sh_.folder.Path("run.mcap"));
  int recovered = 0;
  for (size_t at = whole.size() - 1; at < whole.size(); at -= whole.size() / 12 + 1) {
    std::string spoilt = whole;
    spoilt[at] = static_cast<char>(~spoilt[at]);
    for (const std::string& bytes : {whole.substr(0, at), spoilt}) {
      SCOPED_TRACE(Cat("byte ", at, " of ", bytes.size()));
      sh_.folder.Write("bad.mcap", bytes);
      const Outcome replayed = sh_("afield replay bad.mcap");
      EXPECT_THAT(replayed,
                  testing::AnyOf(Exits(1, "damaged or incomplete"), Exits(2, "bad.mcap")));
      for (const char* command :
           {"info bad.mcap", "export bad.mcap samples", "export bad.mcap poses"}) {
        EXPECT_THAT(sh_(Cat("afield ", command)),
                    testing::AnyOf(Exits(0, "damaged or incomplete"), Exits(2, "bad.mcap")));
      }
      if (sh_("afield recover bad.mcap -o good.mcap").status != 0) continue;
      ++recovered;
      EXPECT_THAT(sh_("afield replay good.mcap"),
                  testing::AnyOf(Passes(), Exits(1, "ticks has recorded")));
    }
  }
  EXPECT_GE(recovered, 18);
}

TEST_F(ReplayTest, ShardsShareAFolderEvenlyAndJobsDoNotChangeTheOutput) {
  Stroll(1);
  ASSERT_THAT(sh_("mkdir -p all/deep && for n in 1 2 3 4 deep/5; do cp run.mcap all/$n.mcap; done"),
              Passes());
  std::multiset<std::string> paths;
  for (const auto& [shard, size] : {std::pair{"1/2", 3}, {"2/2", 2}}) {
    const Value traces = At(sh_(Cat("afield replay all --json --shard ", shard)).Json(), "traces");
    EXPECT_EQ(traces.array()->size(), size);
    for (const Value& trace : *traces.array()) paths.insert(*At(trace, "path").text());
  }
  EXPECT_THAT(paths, testing::ElementsAre("all/1.mcap", "all/2.mcap", "all/3.mcap", "all/4.mcap",
                                          "all/deep/5.mcap"));
  EXPECT_EQ(sh_("afield replay all --jobs 3").out,
            sh_("afield replay all all/1.mcap --jobs 0").out);
  EXPECT_THAT(sh_("afield replay all --shard 0/2"), Exits(2, "1/4 to 4/4"));
}

TEST_F(ReplayTest, JunitKeepsAFilesNameAsText) {
  Stroll(1);
  ASSERT_THAT(sh_("mkdir all && cp run.mcap 'all/<a>&\"b\".mcap' && echo junk >all/junk.mcap"),
              Passes());
  EXPECT_THAT(sh_("afield replay all --junit j.xml"), Exits(2, "1 of 2 traces passed"));
  const std::string xml = ContentsOf(sh_.folder.Path("j.xml"));
  EXPECT_THAT(xml, HasSubstr(R"(name="all/&lt;a&gt;&amp;&quot;b&quot;.mcap")"));
  EXPECT_THAT(xml, HasSubstr(R"(tests="2" failures="0" errors="1")"));
  EXPECT_THAT(sh_("afield replay --junit run.mcap all"), Exits(2, "a trace would be overwritten"));
}

}  // namespace
}  // namespace afield

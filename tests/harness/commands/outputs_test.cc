// No command destroys a recording.
#include "afield/text.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

class OutputsTest : public CliTest {
 protected:
  void SetUp() override {
    Stroll(2);
    sh_.folder.Write("walk.tum", "0 0 0 1.7 0 0 0 1\n0.5 0.5 0 1.7 0 0 0 1\n1 1 0 1.7 0 0 0 1\n");
    sh_.folder.Write("bare.json", R"({"afield_level": 1, "game": "shooter"})");
  }

  std::string Contents(const std::string& name) const { return ContentsOf(sh_.folder.Path(name)); }

  const std::vector<std::string> writers_ = {"simulate stroll --duration 1 -o ",
                                             "import walk.tum -o ",
                                             "report run.mcap -o ",
                                             "export run.mcap samples -o ",
                                             "export run.mcap foxglove -o ",
                                             "cut run.mcap -o ",
                                             "cut run.mcap --move-to 0,0 -o ",
                                             "recover run.mcap -o ",
                                             "level bare.json --here -o ",
                                             "expect run.mcap -o "};
};

TEST_F(OutputsTest, ARecordingALogOrAnyOtherFileNeedsForce) {
  ASSERT_THAT(sh_("afield live --headless --duration 0.3 --record live.mcap"), Passes());
  sh_.folder.Write("raw.nmea", "$GPGGA,120000,6010.0,N,01020.0,E,1,08,0.9,5.4,M,46.9,M,,*4F\r\n");
  ASSERT_THAT(sh_("afield export run.mcap samples >bridge.jsonl"), Passes());
  for (const std::string& writer : writers_) {
    for (const char* precious : {"live.mcap", "raw.nmea", "bridge.jsonl"}) {
      const std::string before = Contents(precious);
      EXPECT_THAT(sh_(Cat("afield ", writer, precious)), Exits(2, "--force")) << writer;
      ASSERT_EQ(Contents(precious), before) << writer;
    }
    EXPECT_THAT(sh_(Cat("cp live.mcap copy && afield ", writer, "copy --force")), Passes());
    EXPECT_NE(Contents("copy"), Contents("live.mcap"));
  }
  EXPECT_THAT(sh_("afield replay run.mcap --junit raw.nmea"), Exits(2, "--force"));
  EXPECT_THAT(sh_("cp walk.tum a.tum && afield import -o *.tum"),
              Exits(2, "a.tum: is not a trace"));
  EXPECT_THAT(sh_("afield cut run.mcap -o run.mcap --force"), Exits(2, "is also an input"));
}

TEST_F(OutputsTest, ATraceIsNotWrittenUnderAnotherFormatsName) {
  for (const char* writer :
       {"import walk.tum -o ", "simulate stroll --duration 1 --force -o ", "cut run.mcap -o ",
        "recover run.mcap -o ", "live --headless --duration 0.1 --record "}) {
    for (const char* name : {"new.nmea", "new.CSV", "new.mcap.gz"}) {
      EXPECT_THAT(sh_(Cat("afield ", writer, name)), Exits(2, "Name it new.mcap.")) << writer;
      EXPECT_THAT(sh_(Cat("test ! -e ", name)), Passes());
    }
  }
  for (const char* name : {"new", "new.trace", "walk.v1", "walk.tum.mcap"}) {
    EXPECT_THAT(sh_(Cat("afield import walk.tum -o ", name)), Passes());
  }
  EXPECT_THAT(sh_("cp run.mcap old.json && afield simulate stroll --duration 1 -o old.json"),
              Passes());
}

TEST_F(OutputsTest, EachCommandReplacesWhatItWrote) {
  for (const std::string& writer : writers_) {
    EXPECT_THAT(sh_(Cat("rm -f out && afield ", writer, "out && afield ", writer, "out")), Passes())
        << writer;
  }
}

TEST_F(OutputsTest, AnotherKindOrAnEditIsNotReplaced) {
  ASSERT_THAT(sh_("afield report run.mcap -o out && afield level bare.json --here -o level.json"),
              Passes());
  EXPECT_THAT(sh_("afield export run.mcap events -o out"), Exits(2, "is a report"));
  EXPECT_THAT(sh_("afield simulate stroll --duration 1 -o out"), Exits(2, "is not a trace"));
  EXPECT_THAT(sh_("echo >>level.json && afield level bare.json --here -o level.json"),
              Exits(2, "has been edited"));
}

TEST_F(OutputsTest, ATraceWhoseLogIsGoneIsTheOnlyCopy) {
  ASSERT_THAT(sh_("afield import walk.tum -o walk.mcap && rm walk.tum"), Passes());
  EXPECT_THAT(sh_("afield cut run.mcap -o walk.mcap"),
              Exits(2, "made from walk.tum, which is not here"));
}

TEST_F(OutputsTest, SoIsOneWhoseLogsNameWasUsedAgainOrThatNamesNone) {
  ASSERT_THAT(sh_("afield import walk.tum -o walk.mcap && afield cut walk.mcap --move-to 0,0 -o "
                  "moved.mcap"),
              Passes());
  EXPECT_THAT(sh_("sed -i s/1.7/1.6/ walk.tum && afield import walk.tum -o walk.mcap"),
              Exits(2, "is not here as it was"));
  EXPECT_THAT(sh_("afield cut run.mcap -o moved.mcap"), Exits(2, "may be the only copy"));
}

TEST_F(OutputsTest, ARecordingThatIsTakenAwayDuringItsRunIsSaved) {
  for (const char* mishap : {"rm day/a.mcap", "echo junk >day/a.mcap",
                             "cp run.mcap b && mv b day/a.mcap", "rm -r day"}) {
    const Outcome live =
        sh_(Cat("mkdir -p day && rm -f day/* a-rescued.mcap; "
                "afield live --headless --bot gun --duration 2 --record day/a.mcap --json & "
                "until [ -s day/a.mcap ]; do sleep 0.02; done; ",
                mishap, "; wait $!"));
    ASSERT_THAT(live, Exits(1, "was deleted, moved or replaced")) << mishap;
    const std::string path = *At(live.Json(), "path").text();
    EXPECT_THAT(path, testing::EndsWith("a-rescued.mcap"));
    EXPECT_EQ(Replayed(path, "verified_ticks"), Value(240)) << mishap;
    EXPECT_EQ(Replayed(path, "ok"), Value(true)) << mishap;
  }
}

TEST_F(OutputsTest, ANameCannotCommandTheTerminalThroughAnExport) {
  Forge("run.mcap", "odd.mcap", nullptr, [](TraceRecord& record) {
    if (auto* recorded = std::get_if<RecordedEvent>(&record))
      recorded->event.subject.name = "a\x1b[2J\xc2\x9b";
  });
  EXPECT_THAT(sh_("afield export odd.mcap events --format csv"), Exits(0, R"(a\x1b[2J\xc2\x9b)"));
  EXPECT_THAT(sh_("afield export odd.mcap events"), Exits(0, R"(a\u001b[2J\u009b)"));
}

}  // namespace
}  // namespace afield

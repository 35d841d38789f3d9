#include <linux/input.h>

#include <thread>

#include "afield/text.h"
#include "harness/live/emitter.h"
#include "harness/live/operator_commands.h"
#include "harness/live/pacing.h"
#include "harness/live/status_display.h"
#include "harness/run/trace_run.h"
#include "io/devices/descriptor.h"
#include "io/net/player_seat.h"
#include "tests/harness/commands/cli_test.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

class FakeClock final : public Clock {
 public:
  Time Now() override { return now; }
  void SleepUntil(Time time) override { now = std::max(now, time); }

  Time now = Time{} + Seconds(1000);
};

// Ten seconds, in which two streams press buttons at the very same times.
Run TwoStreams() {
  static const std::vector<Sample> kPresses = [] {
    std::vector<Sample> samples = {{.payload = StreamDeclaration{"s", {1, "gun"}}}};
    for (int i = 0; i < 1000; ++i)
      samples.push_back({0, Time{} + Milliseconds(10 * i), {}, ButtonEdge{0, i % 2 == 0}});
    return samples;
  }();
  Run run = Run::Create(ScriptedGame({}),
                        {.level = Value::Object{{"afield_level", 1}, {"game", "scripted"}}})
                .value();
  run.Add(SourceOf(kPresses));
  run.Add(SourceOf(kPresses));
  run.SetLength(1200);
  return run;
}

TEST(Attending, WhoeverWearsADeviceIsAPersonAndIsWaitedForIfTheyHaveATrigger) {
  for (const char* gun :
       {"phone://", "mouse://0", "gun=imu:///dev/ttyACM0?columns=qw,qx,qy,qz,trigger"}) {
    EXPECT_EQ(PeopleWith({gun, "gpsd://"}, 3), (People{{3, true}})) << gun;
  }
  for (const char* other :
       {"sensorlogger://", "vrpn://127.0.0.1/Head0", "gun=solenoid:///dev/a",
        "gun=imu:///dev/ttyACM0?columns=qw,qx,qy,qz", "gun=vrpn://127.0.0.1/Wand0", "gun=jsonl://",
        "gun=imu:///dev/ttyACM0", "gun=intersense://?station=2", "gun=osc://"}) {
    EXPECT_EQ(PeopleWith({other, "gpsd://"}, 1), (People{{1, false}})) << other;
  }
  EXPECT_EQ(PeopleWith({"file:///walk.nmea", "player2/head=phone://"}, 1), (People{{2, true}}));
}

TEST(Attending, ARoundBeginsThoughTheGunsTrackerHasNoButtons) {
  const Shell shell;
  shell.folder.Write(
      "poses",
      R"({"role": "head", "kind": "pose", "position_m": [0, 0, 1.7], "quat_xyzw": [0, 0, 0, 1]}
{"role": "gun", "kind": "pose", "position_m": [0, 0, 1.4], "quat_xyzw": [0, 0, 0, 1]}
)");
  EXPECT_THAT(shell("while cat poses; do sleep 0.02; done | "
                    "afield live jsonl:- gun=imu://$PWD/board --headless --duration 1"),
              Exits(0, "round_started 1"));
}

TEST(SensorLogger, APushThatWaitsForAnOvertakenOneSurvivesCtrlC) {
  const Shell shell;
  shell.folder.Write("app.py", R"(
import http.client, json, signal, socket, subprocess, time
with socket.create_server(("127.0.0.1", 0)) as spare:
    port = spare.getsockname()[1]
run = subprocess.Popen(["afield", "live", f"sensorlogger://127.0.0.1:{port}", "--headless",
                        "--duration", "60", "--record", "run.mcap"],
                       preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
def push(number):
    rows = [{"name": "location", "time": int(1.7e18 + (number + late) * 1e9),
             "values": {"latitude": 40 + number, "longitude": 8 + late}} for late in (0, 0.5)]
    app = http.client.HTTPConnection("127.0.0.1", port)
    app.request("POST", "/data", json.dumps({"messageId": number, "payload": rows}))
    assert app.getresponse().status == 200
while run.poll() is None:
    try:
        push(0)
        break
    except ConnectionError:
        time.sleep(0.05)
push(2)
run.send_signal(signal.SIGINT)
exit(run.wait())
)");
  ASSERT_THAT(shell("/usr/bin/python3 app.py"), Passes());
  EXPECT_THAT(shell("afield export run.mcap samples"), Exits(0, R"("lat_deg":42)"));
}

TEST(Status, ADeviceThatLeftWithItsPlayerIsNotDown) {
  Announcer announcer;
  StatusDisplay status(announcer);
  const auto alarm_after = [&status](double t_s, std::string_view detail) {
    const Time now = Time{} + Seconds(t_s);
    const std::vector<Sample> samples = {{.payload = StreamDeclaration{"vrpn://wand", {2, "gun"}}},
                                         {0, now, {}, LinkStatus{false, std::string(detail)}}};
    status.OnInputs(0, std::span(samples).subspan(t_s < 10 ? 0 : 1)).IgnoreError();
    status.Update(now, "");
    return status.alarm();
  };
  EXPECT_THAT(alarm_after(5, "the cable is out"), testing::HasSubstr("down"));
  EXPECT_EQ(alarm_after(10, kLeftTheMatch), "");
}

TEST(Pacing, NoFrameRateChangesTheHashOrRunsAheadOfTheClock) {
  auto unpaced = TwoStreams();
  ASSERT_THAT(unpaced.Play({}), IsOk());
  for (const double frame_s : {0.0, 0.001, 0.037, 0.9}) {
    auto run = TwoStreams();
    FakeClock clock;
    const auto frame = [&](Time now) {
      EXPECT_EQ(run.simulation().ticks(), run.rate().TickAt(now));
      clock.now = clock.now + Seconds(frame_s);
      return true;
    };
    RunClock run_clock(clock);
    EXPECT_THAT(PlayInRealTime(run, {}, run_clock, frame), IsOk());
    EXPECT_EQ(run_clock.lost(), Duration{});
    EXPECT_EQ(run.simulation().hash(), unpaced.simulation().hash());
    EXPECT_NEAR(clock.now.seconds(), 1010, frame_s + 1e-9);
  }
}

TEST(Pacing, AfterAStallItCatchesUpOneSecondAndGivesUpTheRest) {
  auto run = TwoStreams();
  FakeClock clock;
  std::vector<Tick> ticks;
  const auto frame = [&](Time /*now*/) {
    ticks.push_back(run.simulation().ticks());
    if (ticks.size() == 1) clock.now = clock.now + Seconds(3600);
    return ticks.size() < 3;
  };
  RunClock run_clock(clock);
  EXPECT_THAT(PlayInRealTime(run, {}, run_clock, frame), IsOk());
  EXPECT_EQ(run_clock.lost(), Seconds(3599));
  EXPECT_THAT(ticks, testing::ElementsAre(1, 121, 122));
  EXPECT_EQ(run.simulation().ticks(), 123);
}

using LiveTest = CliTest;

TEST_F(LiveTest, ARecordingReplaysToTheSameHashAndIsNeverOverwritten) {
  const Value played =
      sh_("afield live --headless --bot gun --duration 0.5 --record run.mcap --json").Json();
  EXPECT_EQ(At(played, "ticks"), Value(60));
  EXPECT_EQ(Replayed("run.mcap", "final_hash"), At(played, "final_hash"));
  EXPECT_THAT(sh_("afield live --headless --duration 0.1 --record run.mcap"),
              Exits(2, "Choose a new name"));
}

// `await COMMAND` waits until it succeeds, and `seen WHAT TEXT` looks in the recording so far.
constexpr char kAwait[] = R"(
    await() { for try in $(seq 600); do "$@" >/dev/null 2>&1 && return; sleep 0.1; done; false; }
    seen() { afield export run.mcap $1 | grep -q "$2"; }
)";

TEST_F(LiveTest, CtrlCSigtermAndAHangUpCloseTheRecording) {
  for (const char* signal : {"INT", "TERM", "HUP"}) {
    // `timeout` sends its signal twice.
    EXPECT_THAT(sh_(Cat(kAwait, "rm -f run.mcap; env --default-signal=HUP afield live --headless ",
                        "--duration 100 --record run.mcap & await seen events player_joined; ",
                        "kill -", signal, " $! $!; wait $! && afield replay run.mcap")),
                Exits(0, "ok run.mcap"));
    EXPECT_LT(*Replayed("run.mcap", "duration_s").number(), 100);
  }
}

TEST_F(LiveTest, AfterASuspendTheRunGoesOnAndSaysWhatItLost) {
  const Outcome live =
      sh_(Cat(kAwait, "afield live --headless --record run.mcap --json & ",
              "await seen events player_joined; kill -STOP $!; sleep 2.5; kill -CONT $!; ",
              "kill $!; wait $!"));
  EXPECT_THAT(live, Exits(0, "stalls left the run"));
  EXPECT_GT(*At(live.Json(), "stalled_s").number(), 1);
  EXPECT_EQ(Replayed("run.mcap", "final_hash"), At(live.Json(), "final_hash"));
}

// The bytes of a mouse's button going down and up.
std::string Click(uint16_t button) {
  std::string bytes;
  for (const int value : {1, 0}) {
    input_event event{};
    event.type = EV_KEY;
    event.code = button;
    event.value = value;
    bytes.append(reinterpret_cast<const char*>(&event), sizeof(event));
  }
  return bytes;
}

TEST_F(LiveTest, BookmarksByButtonAndSignalAreShownByInfoAndReport) {
  sh_.folder.Write("clicks", Click(BTN_RIGHT) + Click(BTN_MIDDLE));
  const Outcome live = sh_(Cat(kAwait, R"(mkfifo mouse
      afield live mouse://$PWD/mouse --button gun:1=bookmark --button gun:2=recentre --headless \
          --record run.mcap --json & game=$!
      timeout 60 sh -c 'cat clicks >mouse'; await seen samples recentre; kill -USR1 $game
      marked() { afield info run.mcap | grep -q operator; }
      await marked; kill $game; wait $game)"));
  EXPECT_THAT(live, Exits(0, "Bookmark 2 at"));
  EXPECT_EQ(At(live.Json(), "bookmarks"), Value(2));
  const Value info = sh_("afield info run.mcap --json").Json();
  EXPECT_EQ(At(info, "bookmarks/0/role"), Value("player1/gun"));
  EXPECT_EQ(At(info, "bookmarks/1/role"), Value("player1/head"));
  EXPECT_THAT(sh_("afield export run.mcap samples").out, Not(HasSubstr("\"button\"")));
  EXPECT_THAT(sh_("afield report run.mcap -o run.html && grep -c '\"name\":\"bookmark\"' run.html"),
              Passes());
}

TEST_F(LiveTest, AtATerminalEnterDropsABookmarkAndTheStatusIsOneLine) {
  sh_.folder.Write("type.sh",
                   Cat(kAwait, "await grep -q 'REC |' screen; echo ' a dog, in the wall ';",
                       "await seen samples bookmark; printf '\\003'"));
  const Outcome live = sh_(
      "sh type.sh | script -qefc 'exec afield live mouse://$PWD/absent --headless --duration 100 "
      "--record run.mcap' screen");
  EXPECT_THAT(live, Exits(0, "\r\x1b[K0:00 REC | gun mouse: down"));
  EXPECT_THAT(live.out, HasSubstr("absent does not exist"));
  EXPECT_THAT(sh_("afield info run.mcap").out, HasSubstr(" s, by player1: a dog, in the wall\n"));
}

TEST_F(LiveTest, AMouseFiresWithNoWindowAndOnlyTheLiveRunKicks) {
  sh_.folder.Write("click", Click(BTN_LEFT));
  std::string standing;
  for (int i = 0; i < 5000; ++i) standing += Cat(i / 50.0, " ", i * 1e-4, " 0 1.7 0 0 0 1\n");
  sh_.folder.Write("head.tum", standing);
  const Outcome live = sh_(Cat(kAwait, R"(mkfifo mouse coil
      exec 3<>mouse 4<>coil
      cat coil >kicks 3>&- 4>&- & reader=$!
      afield live file://$PWD/head.tum mouse://$PWD/mouse "solenoid://$PWD/coil?max_pulse_s=0.02" \
          --level empty --headless --record run.mcap & game=$!
      await seen samples position_m
      kicked() { cat click >&3; grep -q 'P 20' kicks; }
      await kicked; kill $game; wait $game && afield replay run.mcap; status=$?
      exec 4>&-; wait $reader; exit $status)"));
  EXPECT_THAT(live, Exits(0, "fired"));
  // The shotgun's strength is 0.7. Nothing follows the line with which the live run ends.
  EXPECT_THAT(ContentsOf(sh_.folder.Path("kicks")),
              testing::MatchesRegex("\nP 0 0\n(P [12][0-9] 179\n)+P 0 0\n"));
}

TEST_F(LiveTest, WhatIsEmittedIsWhatExportGivesLater) {
  ASSERT_THAT(sh_("afield simulate stroll --sensors perfect --duration 1 -o stroll.mcap && "
                  "afield export stroll.mcap poses --format tum >head.tum"),
              Passes());
  const Outcome live =
      sh_("afield live file://$PWD/head.tum --bot gun --headless --json "
          "--emit events,poses --record run.mcap | tee lines");
  ASSERT_GT(live.Lines().size(), 200) << live.err;
  EXPECT_EQ(At(live.Lines().back(), "unemitted_lines"), Value(0));
  EXPECT_EQ(sh_("grep '\"event\":' lines").out, sh_("afield export run.mcap events").out);
  EXPECT_EQ(sh_("grep -v '\"event\":\\|final_hash' lines").out,
            sh_("afield export run.mcap poses").out);
}

TEST_F(LiveTest, NeitherOutputCanStallOrEndTheRun) {
  // Each pipe is full from the start, and is never read.
  const std::string fill =
      "mkfifo full; exec 3<>full; dd if=/dev/zero of=full bs=1k oflag=nonblock 2>&-;";
  EXPECT_THAT(sh_(Cat(fill, "afield live --headless --emit events --duration 0.3 --json >&3")),
              Exits(0, "36 ticks"));
  EXPECT_THAT(sh_(Cat(kAwait, "rm full;", fill, "afield live mouse://$PWD/absent --headless ",
                      "--duration 1 --record run.mcap 2>&3 & await afield replay run.mcap; ",
                      "closed=$?; kill -KILL $!; exit $closed")),
              Passes());
  EXPECT_THAT(sh_("mkfifo gone; exec 3<>gone 4>gone 3>&-; afield live --headless --emit events "
                  "--duration 0.3 >&4"),
              Exits(0, "36 ticks"));
}

TEST(Emitter, AReaderWhoFallsBehindLosesPosesButNoEventAndNoPartOfALine) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const Descriptor reading(ends[0]);
  std::string warnings;
  const auto emitter = Emitter::Create({true, true}, ends[1], [&](std::string_view message) {
                         warnings += message;
                       }).value();
  const auto ping = [](World& world) { world.Raise(Event("ping").With("n", world.tick())); };
  const auto simulation = StartScript({ping}).value();
  simulation->Step({{Sample{.payload = StreamDeclaration{"head"}}}});
  for (Tick tick = 1; tick <= 10'000; ++tick) {
    simulation->Step({{Sample{0, TickRate{}.StartOf(tick), {}, PoseSample{{0, 0, 1.7}, Quat{}}}}});
    ASSERT_THAT(emitter->OnTick(*simulation), IsOk());
  }
  EXPECT_THAT(warnings, HasSubstr("is not being read"));
  Outcome received;
  std::thread reader([&] {
    std::array<char, 4096> bytes{};
    for (ssize_t count = 0; (count = read(reading.get(), bytes.data(), bytes.size())) > 0;) {
      received.out.append(bytes.data(), static_cast<size_t>(count));
    }
  });
  while (!emitter->Finish()) {
  }
  close(ends[1]);
  reader.join();
  int64_t pings = 0;
  int64_t poses = 0;
  for (const Value& line : received.Lines()) {
    pings += At(line, "event") == Value("ping");
    poses += line.Find("quat_xyzw") != nullptr;
  }
  EXPECT_EQ(pings, 10'000);
  EXPECT_GT(emitter->dropped_lines(), 0);
  EXPECT_EQ(poses + emitter->dropped_lines(), 10'000);
}

TEST_F(LiveTest, AButtonOfNoDeviceIsWarnedOf) {
  EXPECT_THAT(
      sh_("afield live mouse://$PWD/absent --button hand:0=bookmark --headless --duration 3.1"),
      Exits(0, "no device has the role hand"));
}

TEST_F(LiveTest, MistakesAreRefusedBeforeAnythingIsWritten) {
  const auto live = [&](const std::string& more) {
    return sh_("afield live --headless --duration 0.1 --record run.mcap " + more);
  };
  EXPECT_THAT(live("--emit event"), Exits(2, "events,poses"));
  EXPECT_THAT(live("--button gun:x=bookmark"), Exits(2, "gun:2=bookmark"));
  EXPECT_THAT(live("--button gun:1=mark"), Exits(2, "gun:2=bookmark"));
  EXPECT_THAT(live("gampad://0"), Exits(2, "gamepad"));
  EXPECT_EQ(sh_("ls").out, "");
}

}  // namespace
}  // namespace afield

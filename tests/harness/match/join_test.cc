// Real processes, on loopback. Each waits for what another has printed, and never for a time.
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

class JoinTest : public CliTest {
 protected:
  // `start NAME ARGUMENTS` runs afield in the background, and `await NAME TEXT` waits for it to
  // print that. `serve ARGUMENTS` starts the server, and sets $server and $at.
  Outcome Script(const std::string& script) {
    return sh_(R"sh(
      export XDG_STATE_HOME="$PWD/state" AFIELD_KEY="a key that is long enough"
      started=
      trap 'kill $started 2>/dev/null' EXIT
      start() { name=$1; shift; afield "$@" >"$name.out" 2>"$name.err" & started="$started $!"; }
      await() {
        tries=0
        until grep -qs "$2" "$1.out" "$1.err"; do
          [ $((tries += 1)) -lt 2400 ] || { cat ./*.err; exit 9; }
          sleep 0.05
        done
      }
      serve() {
        start server live --serve 127.0.0.1:0 --headless --json "$@"
        server=$!
        await server "Serving on"
        at=$(grep -o '127.0.0.1:[0-9]*' server.err | head -1)
      }
      )sh" + script);
  }

  // The last line that it printed.
  Value ResultOf(const std::string& name) const {
    const std::vector<Value> lines =
        Outcome{.out = ContentsOf(sh_.folder.Path(name + ".out"))}.Lines();
    return lines.empty() ? Value() : lines.back();
  }
};

TEST_F(JoinTest, TwoBotsAndALateSpectatorAgreeWithTheServerWhoseTraceReplaysAlone) {
  ASSERT_THAT(Script(R"sh(
      serve --record match.mcap --emit events
      start one join $at --headless --json --bot gun --seed 1
      start two join $at --headless --json --bot gun --seed 2
      await server '"event":"fired","subject":"player1"'
      await server '"event":"fired","subject":"player2"'
      await server '"event":"killed"'
      start late join $at --headless --json --spectate
      await late Joined
      kill -INT $server
      for process in $started; do wait $process || exit; done
      )sh"),
              Passes());
  const Value server = ResultOf("server");
  for (const char* name : {"one", "two", "late"}) {
    const Value client = ResultOf(name);
    EXPECT_EQ(At(client, "final_hash"), At(server, "final_hash")) << name;
    EXPECT_EQ(At(client, "ticks"), At(server, "ticks")) << name;
    EXPECT_EQ(*At(client, "verified_ticks").number() + *At(client, "first_tick").number(),
              *At(server, "ticks").number());
    EXPECT_EQ(At(client, "resyncs"), Value(0));
  }
  const Value replay = At(sh_("afield replay --json --check bits match.mcap").Json(), "traces/0");
  EXPECT_EQ(At(replay, "ok"), Value(true));
  EXPECT_EQ(At(replay, "final_hash"), At(server, "final_hash"));
  EXPECT_EQ(At(replay, "events"), At(server, "events"));
  EXPECT_THAT(ToJson(sh_("afield info --json match.mcap").Json()), Not(HasSubstr("long enough")));
}

TEST_F(JoinTest, APersonWhoJoinsTellsTheGameToWaitForThem) {
  ASSERT_THAT(Script(R"sh(
      serve --level empty --record match.mcap
      start person join $at --headless gun=mouse:///absent
      await person "as player1"
      tries=0
      until afield export match.mcap samples 2>/dev/null | grep -q '"name":"attend"'; do
        [ $((tries += 1)) -lt 300 ] || exit 9
        sleep 0.1
      done
      )sh"),
              Passes());
}

TEST_F(JoinTest, AKilledPlayerComesBackAsTheSamePlayer) {
  ASSERT_THAT(Script(R"sh(
      serve --level empty --emit events
      start first join $at --headless --bot gun
      await first "as player1"
      start second join $at --headless --bot gun
      second=$!
      await server '"subject":"player2"'
      kill -KILL $second
      wait $second
      start again join $at --headless --json --bot gun
      again=$!
      await server "player2 .* is back"
      await again Joined
      kill -INT $server
      wait $server && wait $again
      )sh"),
              Passes());
  EXPECT_EQ(At(ResultOf("again"), "player"), Value(2));
  EXPECT_EQ(At(ResultOf("again"), "final_hash"), At(ResultOf("server"), "final_hash"));
}

TEST_F(JoinTest, EachMachineIsToldOfItsOwnDevicesEvenAfterComingBack) {
  ASSERT_THAT(Script(R"sh(
      serve --level empty
      start idle join $at --headless
      idle=$!
      await idle "will do nothing"
      start first join $at --headless "nmea://$PWD/unplugged"
      first=$!
      await server unplugged
      kill -INT $first
      wait $first
      start again join $at --headless "nmea://$PWD/unplugged"
      again=$!
      await again "warning: .*unplugged"
      kill -INT $server
      wait $server && wait $again && wait $idle
      )sh"),
              Passes());
  EXPECT_THAT(ContentsOf(sh_.folder.Path("again.err")), HasSubstr("as player2"));
  EXPECT_THAT(ContentsOf(sh_.folder.Path("idle.err")), Not(HasSubstr("unplugged")));
}

TEST_F(JoinTest, RefusesAWrongKey) {
  EXPECT_THAT(Script(R"sh(
      serve --level empty
      AFIELD_KEY="another key, just as long" afield join $at --headless --wait 100
      )sh"),
              Exits(2, "wrong key"));
}

// Each is refused before any socket is opened.
TEST_F(JoinTest, RefusesMistakesInItsArguments) {
  EXPECT_THAT(sh_("AFIELD_KEY= afield live --serve 0.0.0.0:0 --headless --duration 0.01"),
              Exits(2, "needs a key"));
  EXPECT_THAT(sh_("afield join 127.0.0.1"), Exits(2, "HOST:PORT"));
  EXPECT_THAT(sh_("afield join :0 --spectate --bot gun"), Exits(2, "a spectator sends nothing"));
  EXPECT_THAT(sh_("afield join :0 player2/gun=jsonl:-"), Exits(2, "the server says which player"));
  EXPECT_THAT(sh_("afield join :0 --key-file missing"), Exits(2, "missing"));
}

}  // namespace
}  // namespace afield

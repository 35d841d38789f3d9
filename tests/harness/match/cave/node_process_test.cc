// Real processes, on loopback. The script waits for what they have written, and never for a time.
#include <map>

#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

using NodeProcesses = CliTest;

constexpr char kCluster[] = R"sh(
    started=
    trap 'kill -KILL $started 2>/dev/null' EXIT
    await() {
      for try in $(seq 6000); do "$@" 2>/dev/null && return; sleep 0.05; done
      echo "gave up waiting for: $*"; cat ./*.out; exit 9
    }
    node() {
      afield join $at --spectate --headless --display cube --screen $1 --frame-log $2.jsonl \
          >$2.out 2>&1 &
      started="$started $!"
    }
    frames() { cut -d, -f1 $1.jsonl; }
    shared() { [ $(for name in $2; do frames $name; done | sort | uniq -c | grep -c '^ *4 ') -ge $1 ]; }

    afield live --serve 127.0.0.1:0 --headless >server.out 2>&1 & server=$! started=$!
    await grep -q Serving server.out
    at=$(grep -o '127.0.0.1:[0-9]*' server.out | head -1)
    XDG_STATE_HOME="$PWD" afield join $at --headless --bot gun >visitor.out 2>&1 &
    started="$started $!"
    node front a; a=$!
    node left b; b=$!
    node right c; c=$!
    node floor d; d=$!
    await shared 1 'a b c d'
    for pause in $(seq 40); do kill -STOP $c; sleep 0.04; kill -CONT $c; sleep 0.02; done
    await shared 1000 'a b c d'
    kill -KILL $d
    await grep -q 'left behind' server.out
    node floor e; e=$!
    await shared 50 'a b c e'
    kill -INT $server
    for process in $server $a $b $c $e; do wait $process || exit; done
)sh";

TEST_F(NodeProcesses, ShowTheSameFramesAndOutliveOneThatIsKilled) {
  ASSERT_THAT(sh_(kCluster), Passes());
  std::map<double, Value> frames;
  for (const std::string name : {"a", "b", "c", "d", "e"}) {
    for (Value& line : sh_("grep '}$' " + name + ".jsonl").Lines()) {
      line["shown_s"] = Value();
      const auto known = frames.emplace(*At(line, "frame").number(), line).first;
      ASSERT_EQ(ToJson(line), ToJson(known->second)) << name;
    }
  }
  ASSERT_GE(frames.size(), 1050);
  EXPECT_NE(At(frames.begin()->second, "position_m"), At(frames.rbegin()->second, "position_m"));
}

TEST_F(NodeProcesses, SpectatorsFlagsAreRefusedOfAPlayer) {
  EXPECT_THAT(sh_("afield join 127.0.0.1:1 --follow 2"), Exits(2, "Add --spectate"));
}

}  // namespace
}  // namespace afield

#!/usr/bin/env bash
# Usage: tests/ci/layers_test.sh
#
# Breaks each rule of ci/layers in a small tree of its own, and expects to be told.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/expect.sh"

# with_include FILE HEADER checks a sound tree in which FILE includes HEADER.
with_include() {
  local tree file
  tree=$(mktemp -d -p "$scratch")
  for file in {core,io,sim,harness}/{base/private.h,include/afield/public.h} tests/test.h \
    core/physics/{physics,shapes}.h games/{tag,maze}/rules/rules.h io/{trace,net}/private.h \
    games/maze/include/afield/maze.h "$1"; do
    mkdir -p "$tree/${file%/*}"
    touch "$tree/${file/%public.h/${file%%/*}.h}"
  done
  echo '#include <btBulletDynamicsCommon.h>' >"$tree/core/physics/shapes.h"
  echo '#include "io/base/private.h"' >"$tree/io/trace/private.h"
  echo '#include "io/trace/private.h"' >"$tree/io/net/private.h"
  printf '#include <vector>\n#include %s\n' "$2" >"$tree/$1"
  ci/layers includes --tree "$tree"
}

expect_pass with_include harness/run/a.cc '"core/base/private.h"'
expect_pass with_include io/trace/a.cc '<zstd.h>'
expect_pass with_include core/world/a.cc '"core/physics/physics.h"'
expect_pass with_include tests/core/physics/a.cc '"core/physics/shapes.h"'
expect_pass with_include io/include/afield/a.h '"afield/core.h"'
expect_pass with_include io/include/afield/a.h '"absl/status/status.h"'
expect_pass with_include io/net/a.cc '"io/base/private.h"'
expect_pass with_include games/tag/a.cc '"afield/harness.h"'
expect_pass with_include games/tag/a.cc '"afield/maze.h"'
expect_pass with_include games/tag/a.cc '"rules/rules.h"'
expect_pass with_include games/tag/rules/a.cc '"afield/core.h"'

expect_fail 'core/world/a.cc:2: includes io/base/private.h: core may not use io' \
  with_include core/world/a.cc '"io/base/private.h"'
expect_fail 'io may not use sim' with_include io/trace/a.cc '<afield/sim.h>'
expect_fail 'sim may not use harness' with_include sim/bots/a.h '"afield/harness.h"'
expect_fail 'harness may not use tests' with_include harness/run/a.cc '"tests/test.h"'
expect_fail "from the project's root" with_include core/world/a.cc '"../../io/base/private.h"'
expect_fail 'may see Bullet' with_include core/world/a.cc '<LinearMath/btVector3.h>'
expect_fail 'may see Bullet' with_include core/world/a.cc '"core/physics/shapes.h"'
expect_fail 'may see Bullet' with_include tests/io/a.cc '"btBulletCollisionCommon.h"'
expect_fail 'a public header' with_include io/include/afield/a.h '"io/base/private.h"'
expect_fail 'a public header' with_include io/include/afield/a.h '<nlohmann/json.hpp>'
expect_fail 'harness may not use games' with_include harness/run/a.cc '"games/tag/rules/rules.h"'
expect_fail 'core may not use games' with_include core/world/a.cc '"afield/maze.h"'
expect_fail 'only public headers and its own' with_include games/tag/a.cc '"core/base/private.h"'
expect_fail 'only public headers and its own' with_include games/tag/a.cc '"games/maze/rules/rules.h"'
expect_fail 'from the including file' with_include games/tag/a.cc '"games/tag/rules/rules.h"'
expect_fail 'rules may not use io' with_include games/tag/rules/a.cc '"afield/io.h"'
expect_fail 'a cycle of folders: io/base -> io/net -> io/trace -> io/base.' \
  with_include io/base/a.cc '"io/net/private.h"'
expect_fail 'use afield/random.h' with_include sim/bots/a.cc '<random>'

# with_type LINES checks a tree that has afield::Tally, and another Tally after those lines.
with_type() {
  local tree
  tree=$(mktemp -d -p "$scratch")
  mkdir "$tree"/{core,io,sim,harness,games,tests}
  printf 'namespace afield {\nclass Tally;\nclass Tally {\n' >"$tree/core/a.h"
  printf 'namespace afield {\n%b\nstruct Tally {};\n' "$1" >"$tree/io/b.cc"
  ci/layers names --tree "$tree"
}

expect_pass with_type 'namespace {'
expect_pass with_type 'namespace tag {'
expect_fail 'afield::Tally is also defined at core/a.h:3' with_type 'namespace {\n}  // namespace'

# with_code HEADER CODE checks a library of that code, and of a function that it may call.
with_code() {
  local folder
  folder=$(mktemp -d -p "$scratch")
  printf '#include <%s>\n%s\n' "$1" "$2" >"$folder/rules.cc"
  echo 'double Own(double x) { return x; }' >"$folder/own.cc"
  (cd "$folder" && "${CXX:-c++}" -std=c++20 -O2 -c rules.cc own.cc && ar rc core.a ./*.o)
  ci/layers symbols --library "$folder/core.a"
}

expect_pass with_code math.h 'double Own(double); double F(double x) { return fmod(Own(x), 3); }'
expect_pass with_code stddef.h 'extern const char* const kNames[] = {"a", "b"};'

expect_fail 'rules: uses sin,' with_code math.h 'double F(double x) { return sin(x); }'
expect_fail 'uses time,' with_code time.h 'long F() { return time(nullptr); }'
expect_fail 'uses fopen,' with_code stdio.h 'FILE* F() { return fopen("a", "r"); }'
expect_fail 'uses getenv,' with_code stdlib.h 'char* F() { return getenv("A"); }'
expect_fail 'uses pthread_self,' with_code pthread.h 'auto F() { return pthread_self(); }'
expect_fail 'uses std::cerr,' with_code iostream 'void F() { std::cerr << 1; }'
expect_fail 'score is a mutable global' with_code stddef.h 'int score = 1;'
expect_fail 'calls is a mutable global' with_code stddef.h \
  'inline int F() { static int calls; return ++calls; } int G() { return F(); }'
expect_fail 'depth is a mutable global' with_code stddef.h 'thread_local int depth;'

finish

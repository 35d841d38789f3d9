#!/usr/bin/env bash
# Usage: tests/ci/tidy_test.sh
#
# Checks that ci/tidy trusts a verdict in another checkout, and never after a change.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/expect.sh"

[[ $(type -P clang-tidy) && $(type -P jq) ]] || exit 77
export XDG_CACHE_HOME=$scratch/cache

# A project whose io/a.cc includes core/b.h.
make_checkout() {
  mkdir -p "$1"/{build/ci,core,io}
  cp -r ci .clang-tidy "$1"
  echo 'using Name = int;' >"$1/core/b.h"
  printf '#include "core/b.h"\nint Use(Name name) { return sizeof name; }\n' >"$1/io/a.cc"
  : >"$1/build/ci/units.jsonl"
  jq -n --arg root "$1" --arg compiler "${CXX:-c++}" '[{directory: $root, file: "\($root)/io/a.cc",
    command: "\($compiler) -I\"\($root)\" -o CMakeFiles/io.dir/a.cc.o -c io/a.cc"}]' \
    >"$1/build/ci/compile_commands.json"
}

one=$(realpath "$scratch")/one
other="$one (copy)"
make_checkout "$one"
make_checkout "$other"
expect 0 '0 of 2 units have findings (0 were known' "$one/ci/tidy" core io
expect 0 '0 of 2 units have findings (2 were known' "$other/ci/tidy" core io

echo 'struct Name { Name(const Name&); };' >"$other/core/b.h"
expect_fail 'io/a.cc:2:14: error' "$other/ci/tidy" io
expect_fail 'performance-unnecessary-value-param' "$other/ci/tidy" io

echo 'struct bad_name {};' >"$other/core/included_by_nothing.h"
expect_fail 'core/included_by_nothing.h:1:8: error' "$other/ci/tidy" core

finish

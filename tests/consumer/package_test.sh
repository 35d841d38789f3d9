#!/usr/bin/env bash
# Usage: tests/consumer/package_test.sh BUILD_FOLDER
#
# Installs afield, moves the installation, and builds and plays a game against it.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/../ci/expect.sh"

build=${1:?name the build folder}
prefix=$scratch/prefix
cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$prefix"
expect 0 replay "$prefix/bin/afield" --help
expect_pass test -f "$prefix/share/afield/schemas/level.schema.json"
expect 1 '' grep -rF "$root" "$prefix"/lib*/cmake

cp -r tests/consumer/game "$scratch"
cd "$scratch"
cmake -S game -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
cmake --build build
expect_pass grep -e -ffp-contract=off build/compile_commands.json

# 35 m east at 1 m/s, which is three laps.
for second in {0..35}; do echo "$second $second 0 1.7 0 0 0 1"; done >walk.txt
expect_pass build/laps import walk.txt -o walk.mcap
expect_pass build/laps replay walk.mcap --check sync
build/laps export walk.mcap events >events.jsonl
expect_pass test "$(grep -c lapped events.jsonl)" = 3
expect 2 laps "$prefix/bin/afield" replay walk.mcap

# Each public header stands on what was installed.
(cd "$prefix/include" && printf '#include "%s"\n' afield/*.h) >headers.cc
expect_pass "${CXX:-c++}" -std=c++20 -fsyntax-only -I "$prefix/include" headers.cc

finish

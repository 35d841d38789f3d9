#!/usr/bin/env bash
# Usage: tests/consumer/package_test.sh BUILD_FOLDER
#
# Installs afield, moves the installation, and follows docs/tutorial.md against it.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/../ci/expect.sh"

build=${1:?name the build folder}
prefix=$scratch/.local
cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$prefix"
expect 0 replay "$prefix/bin/afield" --help
expect_pass test -f "$prefix/share/afield/schemas/level.schema.json"
expect 1 '' grep -rF "$root" "$prefix"/lib*/cmake

# A page that is wrong must not pass.
for wrong in '$ echo one\ntwo' '$ false' '$ echo FAILED\nFAILED' '$ seq 2\n2\n1'; do
  printf '%b\n' '```console' "$wrong" '```' >"$scratch/wrong.md"
  expect_fail 'It printed' tests/consumer/follow_page.sh "$scratch/wrong.md"
done

HOME=$scratch CMAKE_GENERATOR=Ninja CMAKE_EXPORT_COMPILE_COMMANDS=ON RC_PARAMS=seed=1 \
  tests/consumer/follow_page.sh docs/tutorial.md

cd "$scratch/tag"
expect_pass grep -e -ffp-contract=off build/compile_commands.json
expect 2 '"tag"' "$prefix/bin/afield" replay chase.mcap

# The README tells the same story, of the game with its bug.
mkdir ../readme
build/tag simulate chase.json -o ../readme/chase.mcap >/dev/null
(cd ../readme && PATH=$scratch/tag/build:$PATH "$root/tests/consumer/follow_page.sh" "$root/README.md")

# A level that the game's program makes is one that it plays.
echo '{"type": "Polygon", "coordinates": [[[10, 48], [10.001, 48], [10, 48.001], [10, 48]]]}' >hall.geojson
expect 0 '1 building' build/tag level hall.geojson -o hall.json
expect_pass build/tag simulate chase.json --level hall.json --duration 2 -o hall.mcap

# The manual's recipe finds the commit that put the bug back.
cp -r traces ../bug
commit() { git add tag.cc && git -c user.name=test -c user.email= commit -q --allow-empty -m "$1"; }
git init -q . 2>/dev/null
cp fixed.cc tag.cc && commit 'Release' && git tag v1.0
sed -i '/Seconds(1.5)/d' tag.cc && commit 'Simplify the rule'
commit 'Change nothing'
expect 0 'is the first bad commit' bash -ec "$(grep '^git bisect' "$root/docs/replay-in-ci.md")"
expect 0 'Simplify the rule' git log -1 refs/bisect/bad

# A build notices traces that come and go, and a folder without any is a failing test.
mkdir 'traces/a [wet] day'
build/tag cut chase.mcap --to 5 -o 'traces/a [wet] day/start.MCAP' >/dev/null
rm traces/ghost.mcap
expect_pass cmake --build build --target tag
expect 0 'tag:traces/a [wet] day/start.MCAP' ctest --test-dir build -L traces
rm -r 'traces/a [wet] day'
expect_pass cmake --build build --target tag
expect 8 'no traces' ctest --test-dir build -L traces --output-on-failure

# Each public header stands on what was installed.
(cd "$prefix/include" && printf '#include "%s"\n' afield/*.h) >headers.cc
expect_pass "${CXX:-c++}" -std=c++20 -fsyntax-only -I "$prefix/include" headers.cc

# Only a project that asks for afield::testing needs it.
rm "$prefix"/lib*/libafield_testing.a
expect_fail 'afield::testing needs GoogleTest' cmake build
sed -i 's/ COMPONENTS testing//; /tag_test/d' CMakeLists.txt
expect_pass cmake build

finish

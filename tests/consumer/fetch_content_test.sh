#!/usr/bin/env bash
# Usage: tests/consumer/fetch_content_test.sh
#
# Builds the tutorial's game with the last commit of afield as a subproject, fetched as
# docs/building.md shows, and runs its tests. That compiles all of afield, so CTest leaves it to
# ci/fresh-debian.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/../ci/expect.sh"

cp -r games/tag "$scratch"
sed -n '/^include(FetchContent)/,/^FetchContent_MakeAvailable/p' docs/building.md |
  sed "s|GIT_REPOSITORY [^ )]*|GIT_REPOSITORY \"file://$root\"|
       s|GIT_TAG [^ )]*|GIT_TAG $(git rev-parse HEAD)|" >"$scratch/tag/fetch.cmake"
cd "$scratch/tag"
sed -i 's/^find_package(afield.*/include(fetch.cmake)\nfind_package(GTest REQUIRED)/' CMakeLists.txt
cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON --log-level=WARNING
cmake --build build --target tag tag_test --parallel "$(nproc)"
expect_pass grep -E -e '-ffp-contract=off.* -c .*/tag\.cc' build/compile_commands.json
expect_pass ctest --test-dir build --no-tests=error --output-on-failure
expect_pass build/tag simulate chase.json -o chase.mcap
expect_pass build/tag replay chase.mcap --check sync

finish

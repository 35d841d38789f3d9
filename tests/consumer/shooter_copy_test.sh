#!/usr/bin/env bash
# Usage: tests/consumer/shooter_copy_test.sh BUILD_FOLDER
#
# Builds a copy of games/shooter outside the tree, against the installed engine alone, and replays
# a golden trace with it. That compiles the whole shooter, so CTest leaves it to ci/fresh-debian.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/../ci/expect.sh"

cmake --install "${1:?name the build folder}" --prefix "$scratch/prefix" >/dev/null
cp -r games/shooter traces/patrol.mcap "$scratch"
cd "$scratch"
# CMake wants the built-in games' files to exist, but nothing may come from them.
for file in prefix/lib*/libafield_{shooter,city,story}*.a; do : >"$file"; done
rm prefix/include/afield/{shooter,city,story}.h

cmake -S shooter -B shooter/build -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" \
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 --log-level=WARNING
cmake --build shooter/build --parallel "$(nproc)"
expect 0 'ok patrol.mcap: bits' shooter/build/shooter replay patrol.mcap --check bits
expect_pass shooter/build/shooter simulate deathmatch --duration 2 -o match.mcap

finish

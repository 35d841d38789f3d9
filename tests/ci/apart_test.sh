#!/usr/bin/env bash
# Usage: tests/ci/apart_test.sh
#
# Checks that ci/apart finds a source that leans on its neighbour's includes.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/expect.sh"

[[ $(type -P jq) ]] || exit 77
tree=$(realpath "$scratch")/a\ tree
mkdir -p "$tree"/{build/ci,io}
cp -r ci "$tree"
printf '#include <cstdint>\nint64_t A();\n' >"$tree/io/a.cc"
echo 'int64_t B();' >"$tree/io/b.cc"
echo '{"unit.cc": ["io/a.cc", "io/b.cc"]}' >"$tree/build/ci/units.jsonl"
jq -n --arg root "$tree" --arg compiler "${CXX:-c++}" \
  '[{directory: $root, file: "unit.cc", command: "\($compiler) -o unit.o -c unit.cc"}]' \
  >"$tree/build/ci/compile_commands.json"

expect_fail 'io/b.cc:1:1: error' "$tree/ci/apart" io
sed -i '1i #include <cstdint>' "$tree/io/b.cc"
expect 0 'each of 2 sources' "$tree/ci/apart" io

finish

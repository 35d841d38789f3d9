#!/usr/bin/env bash
# Usage: tests/manual/guides_test.sh BUILD_FOLDER
#
# Follows the guides that need only the program. Those that build a game have tests of their own.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/../ci/expect.sh"

PATH=$(realpath "${1:?name the build folder}"):$PATH
cd "$scratch"
mkdir games && cp -r "$root/games/hunt" games
for page in replay-in-ci property-testing field; do
  HOME=$scratch "$root/tests/consumer/follow_page.sh" "$root/docs/$page.md"
done

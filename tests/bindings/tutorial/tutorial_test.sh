#!/usr/bin/env bash
# Usage: tests/bindings/tutorial/tutorial_test.sh BUILD_FOLDER Python|CSharp
#
# Follows docs/other-engines.md with the game of tag in that language.

# shellcheck source=tests/ci/expect.sh
source "$(dirname "$0")/../../ci/expect.sh"

build=$(realpath "${1:?name the build folder}")
export PATH=$build:/usr/bin:$PATH PYTHONPATH=$build/python PYTHONDONTWRITEBYTECODE=1
page=docs/other-engines.md
game="python3 tag.py" source=tag.py compile=true
if [[ ${2:?name the language} == CSharp ]]; then
  game="mono Tag.exe" source=Tag.cs
  compile="mcs -warnaserror Tag.cs '$root/bindings/csharp/Afield.cs'"
  # The same page, which compiles after each edit.
  sed -e "s/python3 tag.py/$game/; s/tag.py/$source/g; s/revision=/Revision = /g" \
    -e "/^\\$ .*sed /s|\$| \\&\\& $compile|" "$page" >"$scratch/page.md"
  page=$scratch/page.md
fi
HOME=$scratch tests/consumer/follow_page.sh "$page"

# With the bug, it raises the very events that tag.cc recorded.
cd "$scratch/tag"
sed '/<= 1.5/d' fixed >"$source"
eval "$compile"
cp "$root/games/tag/traces/ghost.mcap" .
expect 0 'ok ghost.mcap: events' afield replay ghost.mcap --game "$game" --tolerance-s 0

finish

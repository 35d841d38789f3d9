# shellcheck shell=bash
# What the tests of the scripts share: a scratch folder, and expectations of a command.

# shellcheck source=ci/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../ci/lib/common.sh"

case ${1:-} in -h | --help) other_argument "$1" ;; esac
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
surprises=0

# expect STATUS TEXT COMMAND... requires that exit status, and TEXT somewhere in the output.
expect() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] && return
  printf 'Expected status %s and "%s" from: %s\nGot status %s and:\n%s\n\n' \
    "$1" "$2" "${*:3}" "$status" "$output"
  surprises=$((surprises + 1))
}
expect_pass() { expect 0 '' "$@"; }
expect_fail() { expect 1 "$@"; }
finish() { ((surprises == 0)); }

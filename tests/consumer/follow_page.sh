#!/usr/bin/env bash
# Usage: tests/consumer/follow_page.sh PAGE
#
# Runs the commands of a Markdown page's console blocks, in one shell, and stops at the first that
# does not do as the page shows. The lines under a command must be among those that it prints, in
# order, with "..." for any text. It must fail if they say FAILED or Failed, and otherwise succeed.

set -u
page=${1:?name the page}
printed=$(mktemp)
trap 'rm -f "$printed"' EXIT
command=
shown=()
followed=0

give_up() {
  printf '%s: $ %s\n%s It printed:\n%s\n' "$page" "$command" "$1" "$(<"$printed")"
  exit 1
}

follow() {
  [[ $command ]] || return 0
  local failed=false should_fail=false line pattern actual
  eval "$command" >"$printed" 2>&1 </dev/null || failed=true
  [[ ${shown[*]} != *FAILED* && ${shown[*]} != *Failed* ]] || should_fail=true
  [[ $failed == "$should_fail" ]] || give_up "Failed: $failed. On the page: $should_fail."
  for line in "${shown[@]}"; do
    # shellcheck disable=SC2001
    pattern=$(sed 's/[][\*?()|]/\\&/g; s/\.\.\./*/g' <<<"$line")
    while IFS= read -r actual; do
      # shellcheck disable=SC2053 # it is meant as a pattern
      [[ $actual == $pattern ]] && continue 2
    done
    give_up "It did not print \"$line\"."
  done <"$printed"
  followed=$((followed + 1))
  command=
  shown=()
}

# shellcheck disable=SC2016 # the backquotes are Markdown
mapfile -t lines < <(sed -n '/^```console$/,/^```$/p' "$page")
for text in "${lines[@]}"; do
  case $text in
    '```'*) follow ;;
    '$ '*) follow && command=${text#'$ '} ;;
    *) shown+=("$text") ;;
  esac
done
echo "$page: followed $followed commands."
((followed > 0))

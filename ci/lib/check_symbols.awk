# Reports forbidden symbols, given core_symbols.txt and then the output of `objdump --syms
# --demangle` for the core. See ci/layers.

function is_listed(verb, object, symbol,    i) {
  for (i = 1; i <= rules; i++) {
    if (verbs[i] == verb && object ~ scopes[i] && symbol ~ patterns[i]) return 1
  }
  return 0
}

function report(object, complaint) {
  sub(/\.o$/, "", object)
  printf "%s: %s.\n", object, complaint
  broken++
}

FNR == NR {
  if ($1 == "in") {
    scope = $2
  } else if ($1 == "call" || $1 == "data") {
    rules++
    verbs[rules] = $1
    scopes[rules] = "^(" scope ")$"
    sub(/^[a-z]+ +/, "")
    patterns[rules] = "^(" $0 ")$"
  }
  next
}

/: +file format / {
  object = $1
  sub(/:$/, "", object)
  objects++
}

# ADDRESS FLAGS SECTION <tab> SIZE [.hidden] NAME, with seven columns of flags.
/\t/ {
  split($0, halves, "\t")
  flags = substr(halves[1], length($1) + 2, 7)
  section = substr(halves[1], length($1) + 10)
  symbol = halves[2]
  sub(/^[0-9a-f]+ +(\.hidden +)?/, "", symbol)

  if (section == "*UND*") {
    users[++uses] = object
    used[uses] = symbol
  } else if (flags !~ /^l/) {
    defined[symbol]
  }
  # Constants that hold addresses are in .data.rel.ro. AArch64 marks sections with $d and $x.
  if (section ~ /^(\.t?(data|bss)|\*COM\*)/ && section !~ /^\.data\.rel\.ro/ && flags !~ /d/ &&
      symbol !~ /^[$.]/ && !is_listed("data", object, symbol)) {
    report(object, symbol " is a mutable global. Make it constexpr, or a part of the state")
  }
}

END {
  for (u = 1; u <= uses; u++) {
    if (used[u] in defined || is_listed("call", users[u], used[u])) continue
    report(users[u], "uses " used[u] ", which ci/lib/core_symbols.txt does not allow")
  }
  printf "layers: %d symbols in %d objects are forbidden.\n", broken, objects
  exit broken > 0 || objects == 0
}

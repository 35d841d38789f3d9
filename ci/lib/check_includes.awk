# Reports forbidden includes, given every C++ file's path from the project's root. See ci/layers.

function layer_of(path) { return substr(path, 1, index(path, "/") - 1) }

function is_public(path) { return path ~ /^[a-z]+\/include\/afield\// }

function is_bullet(name) {
  return name ~ /^(bullet\/|Bullet[A-Z0-9][A-Za-z]*\/|LinearMath\/|bt[A-Z])/
}

# The project's file that `name` means inside `file`, or "" for somebody else's.
function resolve(file, name,    layer, beside) {
  for (layer in rank) {
    if ((layer "/include/" name) in exists) return layer "/include/" name
  }
  beside = file
  sub(/[^\/]*$/, "", beside)
  if ((beside name) in exists) return beside name
  # A generated header is not in the tree, but is named for the folder that makes it.
  return layer_of(name) in rank ? name : ""
}

function objection(file, name, header) {
  if (name ~ /(^|\/)\.\.?\// || name ~ /^\//) return "give the path from the project's root"
  if ((is_bullet(name) || header in shows_bullet) &&
      file !~ /^(core|tests\/core|tests\/bench)\/physics\//) {
    return "only core/physics may see Bullet"
  }
  if (layer_of(file) == "tests") return ""
  if (header != "" && rank[layer_of(header)] > rank[layer_of(file)]) {
    return layer_of(file) " may not use " layer_of(header)
  }
  if (is_public(file) && !is_public(header) && name !~ /^(absl\/|[a-z_]+$)/) {
    return "a public header may include only public headers, Abseil and the standard library"
  }
  if (file ~ /^core\/games\// && header != "" && !is_public(header) &&
      header !~ /^core\/(games\/|base\/(text|status_macros|embedded_file)\.h$)/) {
    return "a built-in game may use only the engine's public headers"
  }
  # These are templates, which would leave no symbol to find.
  if (file ~ /^(core|sim)\// && name ~ /^(random$|absl\/random\/)/) {
    return "its results differ between libraries: use afield/random.h"
  }
  return ""
}

BEGIN {
  count = split("core io sim harness tests", layers)
  for (i = 1; i <= count; i++) rank[layers[i]] = i
  for (i = 1; i < ARGC; i++) exists[ARGV[i]]
}

/^[ \t]*#[ \t]*include[ \t]*["<]/ {
  split($0, pieces, /["<>]/)
  includes++
  files[includes] = FILENAME
  lines[includes] = FNR
  names[includes] = pieces[2]
  headers[includes] = resolve(FILENAME, pieces[2])
}

END {
  do {
    spread = 0
    for (i = 1; i <= includes; i++) {
      if (!(files[i] in shows_bullet) && (is_bullet(names[i]) || headers[i] in shows_bullet)) {
        shows_bullet[files[i]]
        spread = 1
      }
    }
  } while (spread)

  for (i = 1; i <= includes; i++) {
    reason = objection(files[i], names[i], headers[i])
    if (reason == "") continue
    printf "%s:%d: includes %s: %s.\n", files[i], lines[i], names[i], reason
    broken++
  }
  printf "layers: %d of %d includes are forbidden.\n", broken, includes
  exit broken > 0
}

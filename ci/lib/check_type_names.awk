# Reports a type that two files define in one namespace. The linker would silently give both the
# inline members of one. It relies on clang-format, which indents all but namespace-scope types.

FNR == 1 { depth = 0 }

/^(inline )?namespace .*\{$/ {
  name = $(NF - 1) == "namespace" ? "(anonymous)" : $(NF - 1)
  scopes[depth + 1] = scopes[depth] name "::"
  depth++
}

/^\}  \/\/ namespace/ { depth-- }

/^(class|struct|union|enum class) [A-Za-z0-9_]+ (final )?[{:]/ && scopes[depth] !~ /anonymous/ {
  name = scopes[depth] ($1 == "enum" ? $3 : $2)
  types++
  # Tests in different folders are different programs.
  if (name in homes && (FILENAME !~ /^tests\// || homes[name] !~ /^tests\//)) {
    printf "%s:%d: %s is also defined at %s. Rename one.\n", FILENAME, FNR, name, homes[name]
    broken++
  } else {
    homes[name] = FILENAME ":" FNR
  }
}

END {
  printf "layers: %d of %d type names are taken twice.\n", broken, types
  exit broken > 0
}

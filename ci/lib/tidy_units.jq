# Divides $files (a path a line, relative to $root) into the units that ci/tidy checks, given
# compile_commands.json, and in $united the files that each of the build's own units includes.
# A unit is the files of one folder that one target compiles alike. A file that has no command,
# such as a header, borrows the fullest command among the nearest folders.

def folder: split("/")[:-1] | join("/");

def shared_depth($other):
  [split("/"), ($other | split("/"))] | transpose | map(.[0] == .[1]) + [false] | index(false);

($united | add // {}) as $parts
| map(.file = ((($parts[.file] // empty)[] | $root + "/" + .) // .file)
    | select(.file | startswith($root + "/"))
    | (.file | ltrimstr($root + "/")) as $file
    | (.command | capture("^(?<flags>.*) -o .*CMakeFiles/(?<target>[^/]*)\\.dir/"))
    + {file: $file, folder: ($file | folder), directory})
| INDEX(.file) as $compiled
| unique_by([.folder, .target, .flags]) as $commands
| [$files | split("\n")[] | select(. != "") | . as $file | folder as $folder
   | $compiled[$file]
     // ($commands
         | max_by([(.folder | shared_depth($folder)), .folder == $folder, (.flags | length)])
         + {file: $file, folder: $folder})]
| group_by([.folder, .target, .flags])
| sort_by(-length)[]
| @sh "check_unit \(.[0].folder) \(.[0].directory) \(.[0].flags) \(map(.file))"

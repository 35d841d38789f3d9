afield_bench(replay SOURCES replay_bench.cc LIBRARIES absl::strings absl::str_format afield::io)
add_dependencies(replay_bench afield)

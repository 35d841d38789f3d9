afield_bench(explore SOURCES explore_bench.cc planted_bugs.cc
  LIBRARIES afield::harness absl::str_format)

afield_bench(trace SOURCES trace_bench.cc
  LIBRARIES afield::io absl::strings benchmark::benchmark_main)

afield_bench(trace SOURCES trace_bench.cc
  LIBRARIES afield::io absl::strings benchmark::benchmark_main)
afield_bench(size SOURCES size_bench.cc LIBRARIES afield_bench_commands)

afield_bench(import SOURCES import_bench.cc
  LIBRARIES afield_bench_commands benchmark::benchmark_main)

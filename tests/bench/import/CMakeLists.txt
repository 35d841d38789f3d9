afield_bench(import SOURCES import_bench.cc
  LIBRARIES afield::io absl::strings absl::str_format benchmark::benchmark_main)

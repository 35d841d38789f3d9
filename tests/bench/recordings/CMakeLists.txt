afield_bench(recordings SOURCES recordings_bench.cc
  LIBRARIES afield::io absl::str_format archive benchmark::benchmark_main)

afield_bench(camera SOURCES camera_bench.cc
  LIBRARIES afield::io absl::strings apriltag benchmark::benchmark_main)

afield_bench(live SOURCES live_bench.cc LIBRARIES absl::strings absl::str_format afield_test_games)

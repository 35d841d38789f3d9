afield_bench(net SOURCES net_bench.cc LIBRARIES afield_test_games absl::str_format)

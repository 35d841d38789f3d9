afield_bench(net SOURCES net_bench.cc LIBRARIES afield::harness absl::str_format)

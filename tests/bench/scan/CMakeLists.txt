afield_bench(scan SOURCES scan_bench.cc LIBRARIES afield::sim)

afield_bench(city SOURCES city_bench.cc LIBRARIES afield::sim)

afield_bench(city SOURCES city_bench.cc LIBRARIES afield_test_games)

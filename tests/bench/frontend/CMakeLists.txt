if(AFIELD_FRONTEND)
  afield_bench(frontend SOURCES frontend_bench.cc
    LIBRARIES afield_test_games afield::frontend benchmark::benchmark_main)
endif()

if(AFIELD_FRONTEND)
  afield_bench(frontend SOURCES frontend_bench.cc
    LIBRARIES afield::harness afield::frontend benchmark::benchmark_main)
endif()

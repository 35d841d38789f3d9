add_library(afield_bench_commands STATIC command_cost.cc synthetic_nmea.cc)
afield_configure(afield_bench_commands)
target_link_libraries(afield_bench_commands PUBLIC
  afield::io afield_test_files absl::strings absl::str_format)
add_dependencies(afield_bench_commands afield)

foreach(name IN ITEMS nmea replay)
  afield_bench(${name} SOURCES ${name}_bench.cc LIBRARIES afield_bench_commands)
endforeach()

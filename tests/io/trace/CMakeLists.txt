add_library(afield_example_trace STATIC example_trace.cc)
afield_configure(afield_example_trace)
target_link_libraries(afield_example_trace PUBLIC afield::io absl::strings)

afield_test(trace
  SOURCES
    damaged_trace_test.cc
    malformed_trace_test.cc
    mcap/mcap_reader_test.cc
    round_trip_test.cc
    trace_writer_test.cc
  LIBRARIES afield_example_trace lz4)

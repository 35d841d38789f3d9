add_library(afield_example_trace STATIC example_trace.cc)
afield_configure(afield_example_trace)
target_link_libraries(afield_example_trace PUBLIC afield::io absl::strings)

afield_test(trace
  SOURCES
    codec/columns_test.cc
    damaged_trace_test.cc
    malformed_trace_test.cc
    mcap/mcap_reader_test.cc
    round_trip_test.cc
    trace_size_test.cc
    trace_totals_test.cc
    trace_writer_test.cc
  LIBRARIES afield_example_trace lz4)

find_package(FlatBuffers REQUIRED)
file(GLOB schemas CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/io/trace/schema/*.fbs")
set(frozen "${CMAKE_CURRENT_SOURCE_DIR}/schemas_v1.fbs")
add_test(NAME TraceSchemas.ConformToVersion1
  COMMAND flatbuffers::flatc --conform "${frozen}" ${schemas})
add_test(NAME TraceSchemas.ConformToVersion2
  COMMAND flatbuffers::flatc --conform "${CMAKE_CURRENT_SOURCE_DIR}/schemas_v2.fbs" ${schemas})

# The same check must fail against a past in which one field had another type.
file(READ "${frozen}" text)
string(REPLACE "synthetic: bool" "synthetic: int" text "${text}")
file(CONFIGURE OUTPUT other_past.fbs CONTENT "${text}" @ONLY)
add_test(NAME TraceSchemas.AChangedFieldDoesNotConform
  COMMAND flatbuffers::flatc --conform other_past.fbs ${schemas})
set_tests_properties(TraceSchemas.AChangedFieldDoesNotConform PROPERTIES
  PASS_REGULAR_EXPRESSION "differ for field: .*synthetic")
set_tests_properties(TraceSchemas.ConformToVersion1 TraceSchemas.ConformToVersion2
  TraceSchemas.AChangedFieldDoesNotConform PROPERTIES LABELS trace)

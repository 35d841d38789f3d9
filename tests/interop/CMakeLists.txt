add_executable(interop_traces interop_traces.cc)
afield_configure(interop_traces)
target_link_libraries(interop_traces PRIVATE afield_example_trace)

add_test(NAME Interop.mcap
  COMMAND sh -c [[
    test -d node_modules || { echo "Run npm ci in tests/interop first."; exit 77; }
    exec node mcap_test.js "$0"]] $<TARGET_FILE:interop_traces>
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(Interop.mcap PROPERTIES LABELS interop SKIP_RETURN_CODE 77)

# It sees only the public headers, as a user's program does.
add_executable(miner miner.cc)
target_link_libraries(miner PRIVATE afield::harness)
target_compile_options(miner PRIVATE -O0)
set_target_properties(miner PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

afield_test(extended SOURCES extended_test.cc LIBRARIES afield_test_program)
add_dependencies(extended_test miner)
if(AFIELD_FRONTEND)
  target_compile_definitions(extended_test PRIVATE AFIELD_DRAWS)
endif()

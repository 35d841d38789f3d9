add_library(afield_planted_games STATIC planted_games.cc)
afield_configure(afield_planted_games)
target_link_libraries(afield_planted_games PUBLIC afield::core)

add_executable(planted_fixed fixed_main.cc)
afield_configure(planted_fixed)
target_link_libraries(planted_fixed PRIVATE afield_planted_games afield::harness)
set_target_properties(planted_fixed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

afield_test(planted
  SOURCES against_test.cc planted_test.cc program_under_test.cc verdicts_test.cc
  LIBRARIES afield_planted_games afield::testing afield_test_program)
add_dependencies(planted_test planted_fixed)

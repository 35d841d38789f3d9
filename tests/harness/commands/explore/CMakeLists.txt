afield_test(explore
  SOURCES explore_test.cc
    ${PROJECT_SOURCE_DIR}/tests/bench/explore/planted_bugs.cc
    ${PROJECT_SOURCE_DIR}/tests/planted/program_under_test.cc
  LIBRARIES afield::harness afield_test_program)

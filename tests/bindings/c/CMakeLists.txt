afield_tell_of_sanitizers(c_api_test.cc)
afield_test(c_api THREADED SOURCES c_api_test.cc columns_test.cc own_game_test.cc
  LIBRARIES afield::c afield_test_program)

add_test(NAME CApi.ProgramInCRunsOutsideTheCheckout
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed_test.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(CApi.ProgramInCRunsOutsideTheCheckout PROPERTIES
  LABELS c_api SKIP_RETURN_CODE 77 ENVIRONMENT "CXXFLAGS=${CMAKE_CXX_FLAGS}")

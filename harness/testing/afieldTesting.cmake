# The part of find_package(afield) that gives afield_add_traces() and, where it can be used,
# afield::testing. Asking for COMPONENTS testing makes its absence an error.

include("${CMAKE_CURRENT_LIST_DIR}/AfieldTraces.cmake")

set(afield_testing_FOUND FALSE)
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/../../libafield_testing.a")
  if(NOT TARGET GTest::gmock)
    find_package(GTest CONFIG QUIET)
  endif()
  if(NOT TARGET rapidcheck)
    find_package(rapidcheck CONFIG QUIET)
  endif()
  if(TARGET GTest::gmock AND TARGET rapidcheck)
    include("${CMAKE_CURRENT_LIST_DIR}/afieldTestingTargets.cmake")
    set(afield_testing_FOUND TRUE)
  endif()
endif()

if(afield_FIND_REQUIRED_testing AND NOT afield_testing_FOUND)
  set(afield_FOUND FALSE)
  string(CONCAT afield_NOT_FOUND_MESSAGE
    "afield::testing needs GoogleTest, GoogleMock and rapidcheck, both here and where afield was "
    "built. Install them, then build all of afield and install it again.")
endif()

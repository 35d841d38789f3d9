# afield::testing is a library of its own, so that nothing else needs GoogleTest or rapidcheck.

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/afield")
include(AfieldTraces.cmake)
install(FILES afieldTesting.cmake AfieldTraces.cmake DESTINATION "${package_folder}")

find_package(GTest CONFIG QUIET)
find_package(rapidcheck CONFIG QUIET)
if(NOT TARGET GTest::gmock OR NOT rapidcheck_FOUND)
  message(STATUS "Leaving out afield::testing, which needs GoogleTest, GoogleMock and rapidcheck")
  return()
endif()

add_library(afield_testing STATIC)
afield_sources(afield_testing)
add_library(afield::testing ALIAS afield_testing)
set_target_properties(afield_testing PROPERTIES EXPORT_NAME testing)
afield_configure(afield_testing)
target_include_directories(afield_testing PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(afield_testing
  PUBLIC afield::harness GTest::gmock rapidcheck
  PRIVATE absl::strings)

# Optional, so that a build of the program alone can be installed.
install(TARGETS afield_testing EXPORT afield_testing OPTIONAL)
install(EXPORT afield_testing NAMESPACE afield:: FILE afieldTestingTargets.cmake
  DESTINATION "${package_folder}")
install(DIRECTORY include/afield TYPE INCLUDE)

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(benchmark REQUIRED)
include(GoogleTest)

add_custom_target(threaded_tests)

# afield_test(NAME [THREADED] SOURCES ... LIBRARIES ...) makes the program NAME_test. CTest labels
# its tests NAME or, if ci/sanitize is to run them under TSan too, NAME_threaded. Test code is not
# optimised, since it takes far longer to compile than to run.
function(afield_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "THREADED" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  afield_configure(${name}_test)
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE ${arg_LIBRARIES} afield_test_support)
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(label ${name})
  if(arg_THREADED)
    set(label ${name}_threaded)
    add_dependencies(threaded_tests ${name}_test)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES LABELS ${label})
endfunction()

# afield_bench(NAME SOURCES ... LIBRARIES ...) makes the program NAME_bench, which ci/bench runs.
function(afield_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_bench ${arg_SOURCES})
  afield_configure(${name}_bench)
  target_link_libraries(${name}_bench PRIVATE ${arg_LIBRARIES} afield_test_files)
  set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set_property(GLOBAL APPEND PROPERTY AFIELD_BENCHMARKS ${name}_bench)
endfunction()

# afield_xr_test_helpers(TARGET...) configures the OpenXR apps and libraries that tests start.
function(afield_xr_test_helpers)
  foreach(target IN LISTS ARGN)
    afield_configure(${target})
    target_compile_options(${target} PRIVATE -O0)
    target_include_directories(${target} SYSTEM PRIVATE "${AFIELD_OPENXR_INCLUDE}")
    set_target_properties(${target} PROPERTIES
      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  endforeach()
endfunction()

# Defines AFIELD_SANITIZED in these sources, if the build has a sanitizer.
function(afield_tell_of_sanitizers)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_DEFINITIONS AFIELD_SANITIZED)
  endif()
endfunction()

afield_add_subfolders()

get_property(benchmarks GLOBAL PROPERTY AFIELD_BENCHMARKS)
add_custom_target(benchmarks DEPENDS ${benchmarks})

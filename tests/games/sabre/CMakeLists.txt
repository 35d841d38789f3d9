set(sabre "${PROJECT_SOURCE_DIR}/games/sabre")

add_library(afield_sabre OBJECT "${sabre}/sabre.cc")
add_library(afield_sabre_main OBJECT "${sabre}/main.cc")
foreach(target IN ITEMS afield_sabre afield_sabre_main)
  afield_configure(${target})
  target_link_libraries(${target} PRIVATE afield::harness)
endforeach()

# A build of the game in bin/, from its objects or a source.
function(sabre_program name rules)
  add_executable(${name} "${rules}")
  target_include_directories(${name} PRIVATE "${sabre}")
  target_link_libraries(${name} PRIVATE afield_sabre_main afield::harness)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# A build in which one piece of the example's text is replaced.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${sabre}/sabre.cc")
function(sabre_with_bug name sound buggy)
  file(READ "${sabre}/sabre.cc" source)
  string(REPLACE "${sound}" "${buggy}" planted "${source}")
  if(planted STREQUAL source)
    message(FATAL_ERROR "games/sabre/sabre.cc has no \"${sound}\" to plant a bug in.")
  endif()
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "@planted@" @ONLY)
  sabre_program(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cc")
endfunction()

sabre_program(sabre $<TARGET_OBJECTS:afield_sabre>)
sabre_with_bug(sabre_tunnelling ".from = *before" ".from = *blade.grip")
sabre_with_bug(sabre_double_count " && !fading_.contains(hit.entity)" "")

afield_test(sabre_builds SOURCES builds_test.cc LIBRARIES afield_test_program)
add_dependencies(sabre_builds_test sabre sabre_tunnelling sabre_double_count)

# The example's own tests, which read its trace from its folder.
add_executable(sabre_test "${sabre}/sabre_test.cc")
afield_configure(sabre_test)
target_compile_options(sabre_test PRIVATE -O0)
target_link_libraries(sabre_test PRIVATE afield_sabre afield::testing GTest::gmock_main)
set_target_properties(sabre_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_test(NAME Sabre.OwnTestsPass COMMAND sabre_test WORKING_DIRECTORY "${sabre}")
set_tests_properties(Sabre.OwnTestsPass PROPERTIES LABELS sabre ENVIRONMENT RC_PARAMS=seed=1)

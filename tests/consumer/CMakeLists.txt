add_test(NAME Package.TutorialHoldsAgainstTheInstalledLibraries
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(Package.TutorialHoldsAgainstTheInstalledLibraries PROPERTIES
  LABELS package ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")

# The test builds the game as a project of its own. This only gives ci/tidy and editors its flags.
add_library(afield_tag OBJECT EXCLUDE_FROM_ALL
  ../../games/tag/main.cc ../../games/tag/tag.cc ../../games/tag/tag_test.cc)
afield_configure(afield_tag)
target_link_libraries(afield_tag PRIVATE afield::testing)

# For ci/mutants.
add_executable(tag EXCLUDE_FROM_ALL ../../games/tag/main.cc ../../games/tag/tag.cc)
target_link_libraries(tag PRIVATE afield::harness)
set_target_properties(tag PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" EXPORT_COMPILE_COMMANDS OFF)

add_test(NAME Package.DebRunsOutsideTheCheckout
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/deb_test.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(Package.DebRunsOutsideTheCheckout PROPERTIES
  LABELS package SKIP_RETURN_CODE 77)

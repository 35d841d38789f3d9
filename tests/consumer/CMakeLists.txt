add_test(NAME Package.GameBuildsAgainstTheInstalledLibraries
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh" "${PROJECT_BINARY_DIR}")
set_tests_properties(Package.GameBuildsAgainstTheInstalledLibraries PROPERTIES
  LABELS package ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")

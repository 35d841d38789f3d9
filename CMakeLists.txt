cmake_minimum_required(VERSION 3.25)
project(afield VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Deterministic engine and test harness for tracked AR and VR games")

option(AFIELD_TESTS "Build the tests and benchmarks" OFF)
option(AFIELD_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/ci/cmake")
include(GNUInstallDirs)
include(AfieldTargets)
include(AfieldEmbed)
include(AfieldUnits)

find_package(absl REQUIRED)

# Each layer uses only those above it.
add_subdirectory(core)
add_subdirectory(io)
add_subdirectory(sim)
add_subdirectory(harness)
add_subdirectory(games)

include(AfieldInstall)
if(PROJECT_IS_TOP_LEVEL)
  include(AfieldPackage)
endif()

if(AFIELD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

afield_unite_targets()

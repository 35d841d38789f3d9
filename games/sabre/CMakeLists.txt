# A project of its own, which knows afield only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(sabre LANGUAGES CXX)

find_package(afield 0.1 REQUIRED COMPONENTS testing)

add_library(sabre_game sabre.cc)
target_link_libraries(sabre_game PUBLIC afield::core)

add_executable(sabre main.cc)
target_link_libraries(sabre PRIVATE sabre_game afield::harness)

add_executable(sabre_test sabre_test.cc)
target_link_libraries(sabre_test PRIVATE sabre_game afield::testing GTest::gmock_main)

enable_testing()
add_test(NAME rules COMMAND sabre_test WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
# Judged by their expectations, under today's level and tuning instead of the recorded ones.
afield_add_traces(sabre traces OPTIONS --check invariants --level dojo.json)

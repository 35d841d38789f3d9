# A project of its own, which knows afield only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(tag LANGUAGES CXX)

find_package(afield 0.1 REQUIRED COMPONENTS testing)

add_library(tag_game tag.cc)
target_link_libraries(tag_game PUBLIC afield::core)

add_executable(tag main.cc)
target_link_libraries(tag PRIVATE tag_game afield::harness)

add_executable(tag_test tag_test.cc)
target_link_libraries(tag_test PRIVATE tag_game afield::testing GTest::gmock_main)

enable_testing()
add_test(NAME rules COMMAND tag_test)
# Judged by their expectations, under today's level and tuning instead of the recorded ones.
afield_add_traces(tag traces OPTIONS --check invariants --level park.json)

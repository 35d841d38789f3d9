# A project of its own, which knows afield only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(laps LANGUAGES CXX)

find_package(afield 0.1 REQUIRED)

add_executable(laps laps.cc)
target_link_libraries(laps PRIVATE afield::harness)

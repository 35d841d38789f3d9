# The plug-in as a project of its own, for ci/host-only.
cmake_minimum_required(VERSION 3.25)
project(plugin LANGUAGES CXX)

find_package(afield 0.1 REQUIRED COMPONENTS host)

add_library(plugin MODULE plugin.cc)
target_link_libraries(plugin PRIVATE afield::host)
target_link_options(plugin PRIVATE LINKER:--no-undefined)

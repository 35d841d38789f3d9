# A copy of this folder is a project of its own, and a good start for a game like it.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(my LANGUAGES CXX)
  find_package(afield REQUIRED)
  add_executable(shooter main.cc)
  target_link_libraries(shooter PRIVATE my_shooter)
endif()

afield_add_game(${PROJECT_NAME}_shooter Shooter)

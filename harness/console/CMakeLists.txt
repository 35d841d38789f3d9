find_package(CLI11 REQUIRED)
target_link_libraries(afield_harness PRIVATE "$<BUILD_INTERFACE:CLI11::CLI11>")
afield_sources(afield_harness)
# Parsing a command line takes no time to speak of, but optimising CLI11 takes a minute.
set_source_files_properties(command_line.cc TARGET_DIRECTORY afield_harness
  PROPERTIES COMPILE_OPTIONS -O0)

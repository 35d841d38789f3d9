find_package(CLI11 REQUIRED)
target_link_libraries(afield_harness PRIVATE "$<BUILD_INTERFACE:CLI11::CLI11>")
target_sources(afield_harness PRIVATE
  built_in_games.cc
  command_line.cc
  console.cc
  cut_command.cc
  diff_command.cc
  expect_command.cc
  explore_command.cc
  export_command.cc
  flags.cc
  import_command.cc
  info_command.cc
  junit.cc
  level_command.cc
  program.cc
  recording.cc
  recover_command.cc
  replay_command.cc
  shard.cc
  shrink_command.cc
  simulate_command.cc
  subcommands.cc
  trace_search.cc
)
# Parsing a command line takes no time to speak of, but optimising CLI11 takes a minute.
set_source_files_properties(command_line.cc TARGET_DIRECTORY afield_harness
  PROPERTIES COMPILE_OPTIONS -O0)

add_executable(afield main.cc)
afield_configure(afield)
target_link_libraries(afield PRIVATE afield::harness)
set_target_properties(afield PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

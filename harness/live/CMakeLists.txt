find_package(Threads REQUIRED)
target_link_libraries(afield_harness PRIVATE Threads::Threads)
target_sources(afield_harness PRIVATE
  announcer.cc
  camera_feed.cc
  emitter.cc
  file_syncer.cc
  haptic_player.cc
  line_outlet.cc
  live_command.cc
  live_options.cc
  live_recorder.cc
  operator_commands.cc
  pacing.cc
  run_clock.cc
  signals.cc
  station.cc
  status_display.cc
  trace_scribe.cc
)

target_sources(afield_harness PRIVATE
  live_command.cc
  pacing.cc
)

target_sources(afield_harness PRIVATE
  game_catalog.cc
  jobs.cc
  recorder.cc
  run.cc
  run_options.cc
  shadow.cc
  trace_run.cc
)
set_source_files_properties(recorder.cc TARGET_DIRECTORY afield_harness
  PROPERTIES COMPILE_DEFINITIONS "AFIELD_VERSION=\"${PROJECT_VERSION}\"")

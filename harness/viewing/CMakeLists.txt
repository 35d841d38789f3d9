target_sources(afield_harness PRIVATE playback_commands.cc view_options.cc)
if(AFIELD_FRONTEND)
  target_sources(afield_harness PRIVATE
    game_window.cc
    look_options.cc
    overlays.cc
    overview.cc
    playback.cc
    render_trace.cc
    watch_trace.cc
  )
  target_link_libraries(afield_harness PRIVATE afield::frontend)
  # Nothing links this. It keeps the other build's one file compiling, and gives ci/tidy its flags.
  add_library(afield_no_frontend OBJECT absent/no_frontend.cc)
  afield_configure(afield_no_frontend)
  target_link_libraries(afield_no_frontend PRIVATE afield::io)
else()
  target_sources(afield_harness PRIVATE absent/no_frontend.cc)
endif()

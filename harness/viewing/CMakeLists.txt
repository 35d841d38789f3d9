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
else()
  target_sources(afield_harness PRIVATE no_frontend.cc)
endif()

find_library(AFIELD_OPENXR_LOADER openxr_loader)
find_library(AFIELD_EPOXY epoxy)
if(NOT TARGET afield_xr_runtime OR NOT AFIELD_OPENXR_LOADER OR NOT AFIELD_EPOXY)
  return()
endif()
find_package(Threads REQUIRED)

add_executable(afield_probe_app probe_app.cc probe_calls.cc probe_drawing.cc)
target_link_libraries(afield_probe_app PRIVATE
  "${AFIELD_OPENXR_LOADER}" "${AFIELD_EPOXY}" Threads::Threads)
add_library(afield_one_video_mode MODULE one_video_mode.cc)
afield_xr_test_helpers(afield_probe_app afield_one_video_mode)
# hello_xr is not built with sanitizers, and so cannot open a library that is.
afield_tell_of_sanitizers(hello_xr_test.cc)

afield_test(xr_replay SOURCES bindings_test.cc hello_xr_test.cc xr_replay_test.cc
  LIBRARIES afield_test_program)
add_dependencies(xr_replay_test afield_probe_app afield_one_video_mode afield_xr_runtime)

# The benchmark prints the figures that the tests hold to their limits.
add_library(afield_tracking_scores STATIC scores.cc tracked_run.cc walk_scores.cc)
afield_configure(afield_tracking_scores)
target_link_libraries(afield_tracking_scores PUBLIC afield::io afield_inertial_recordings afield_test_files)

afield_test(tracking
  SOURCES
    outdoors_test.cc poses_test.cc recordings_test.cc rig_test.cc robustness_test.cc steps_test.cc
    timing_test.cc trust_test.cc
  LIBRARIES afield_tracking_scores)
afield_test(tracked_play
  SOURCES play_test.cc
  LIBRARIES afield::testing afield_test_games afield_test_program)
afield_add_subfolders()

# Optimised, and shared with the benchmark.
add_library(afield_inertial_recordings STATIC recordings.cc synthetic_imu.cc)
afield_configure(afield_inertial_recordings)
target_link_libraries(afield_inertial_recordings PUBLIC afield::io afield_test_files)

afield_test(inertial
  SOURCES jump_detector_test.cc orientation_filter_test.cc
  LIBRARIES afield_inertial_recordings)

target_sources(afield_harness PRIVATE
  calibrate_command.cc
  calibration.cc
  gun_calibration.cc
  north_calibration.cc
  point_table.cc
  similarity.cc
  take.cc
  tracker_calibration.cc
)

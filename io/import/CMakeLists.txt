target_sources(afield_io PRIVATE
  device_roles.cc
  euroc_format.cc
  file_plan.cc
  file_settings.cc
  import.cc
  import_format.cc
  import_source.cc
  nmea_format.cc
  plausibility.cc
  recording.cc
  ros_bag_format.cc
  sensor_logger_format.cc
  time_repair.cc
  timeline.cc
  track_survey.cc
)

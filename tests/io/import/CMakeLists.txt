afield_test(import
  SOURCES import_test.cc physics_test.cc producers_test.cc receiver_logs_test.cc
  LIBRARIES afield::io absl::strings absl::str_format)
afield_test(recordings
  SOURCES archives_test.cc gnss_formats_test.cc ros_bag_test.cc
  LIBRARIES afield::io absl::strings absl::str_format archive sqlite3)

afield_test(import
  SOURCES import_test.cc receiver_logs_test.cc ros_bag_test.cc
  LIBRARIES afield::io absl::strings)

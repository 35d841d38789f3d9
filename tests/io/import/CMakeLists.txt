afield_test(import
  SOURCES import_test.cc ros_bag_test.cc
  LIBRARIES afield::io absl::strings)

afield_test(calibrate
  SOURCES calibrate_test.cc point_table_test.cc
  LIBRARIES afield::harness afield_test_program)

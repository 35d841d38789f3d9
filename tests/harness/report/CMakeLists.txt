afield_test(report
  SOURCES miss_reason_test.cc report_test.cc
  LIBRARIES afield::harness afield_test_program)
afield_add_subfolders()

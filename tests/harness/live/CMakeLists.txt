afield_test(live THREADED SOURCES kill_test.cc live_test.cc survival_test.cc
  LIBRARIES afield::harness afield_test_program)
afield_add_subfolders()

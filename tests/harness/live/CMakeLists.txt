afield_test(live SOURCES kill_test.cc live_test.cc survival_test.cc
  LIBRARIES afield::harness afield_test_program)

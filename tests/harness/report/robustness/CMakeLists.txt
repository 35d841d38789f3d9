afield_test(robustness
  SOURCES event_robustness_test.cc robustness_test.cc
  LIBRARIES afield::harness afield_test_program)

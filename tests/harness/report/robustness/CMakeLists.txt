afield_test(robustness
  SOURCES robustness_test.cc
  LIBRARIES afield::harness afield_test_program)

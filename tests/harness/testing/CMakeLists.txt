afield_test(testing
  SOURCES generators_test.cc matchers_test.cc motion_test.cc test_world_test.cc
  LIBRARIES afield::testing afield_test_games)

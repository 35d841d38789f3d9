afield_test(city
  SOURCES growth_test.cc inspector.cc inspector_test.cc play_test.cc rooms_test.cc streets_test.cc
  LIBRARIES afield::city afield::testing afield_test_program)

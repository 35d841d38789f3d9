afield_test(live SOURCES live_test.cc LIBRARIES afield::harness afield_test_program)

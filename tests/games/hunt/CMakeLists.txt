afield_test(hunt SOURCES hunt_test.cc real_walks_test.cc LIBRARIES afield_test_program)

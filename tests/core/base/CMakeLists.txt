afield_test(base SOURCES numbers_test.cc state_test.cc value_test.cc)

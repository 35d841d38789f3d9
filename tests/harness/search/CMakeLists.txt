afield_test(shrink SOURCES shrink_test.cc LIBRARIES afield::harness)

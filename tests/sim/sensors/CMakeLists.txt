afield_test(sensors SOURCES scripted_source.cc sensors_test.cc LIBRARIES afield::sim)

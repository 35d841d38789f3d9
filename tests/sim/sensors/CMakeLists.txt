afield_test(sensors SOURCES scripted_source.cc sensors_test.cc LIBRARIES afield::sim)
afield_test(faults SOURCES fault_source_test.cc fault_test.cc scripted_source.cc
  LIBRARIES afield::sim)

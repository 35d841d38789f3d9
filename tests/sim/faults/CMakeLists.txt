afield_test(faults
  SOURCES fault_source_test.cc fault_test.cc ../sensors/scripted_source.cc
  LIBRARIES afield::sim)

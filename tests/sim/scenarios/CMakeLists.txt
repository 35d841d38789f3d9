afield_test(scenarios SOURCES scenario_test.cc LIBRARIES afield::sim)

afield_test(world SOURCES simulation_test.cc world_test.cc)
afield_test(navigation SOURCES navigation_test.cc LIBRARIES afield::core)

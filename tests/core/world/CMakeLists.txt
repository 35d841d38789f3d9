afield_test(world SOURCES simulation_test.cc world_test.cc)

afield_test(simulated_network SOURCES simulated_network_test.cc LIBRARIES afield::sim)

target_sources(afield_sim PRIVATE network_spec.cc simulated_network.cc)

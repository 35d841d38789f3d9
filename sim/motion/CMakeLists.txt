target_sources(afield_sim PRIVATE walker.cc)

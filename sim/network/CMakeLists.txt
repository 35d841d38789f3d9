afield_sources(afield_sim)

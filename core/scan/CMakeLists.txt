afield_sources(afield_core)

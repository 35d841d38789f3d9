target_sources(afield_io PRIVATE patches.cc)

afield_sources(afield_io)

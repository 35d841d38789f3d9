target_sources(afield_io PRIVATE sequencer.cc)

target_sources(afield_harness PRIVATE city_command.cc)

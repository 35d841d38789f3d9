target_sources(afield_harness PRIVATE doctor_command.cc)

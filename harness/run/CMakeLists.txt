target_sources(afield_harness PRIVATE run_loop.cc)

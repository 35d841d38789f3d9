target_sources(afield_harness PRIVATE no_frontend.cc view_options.cc)

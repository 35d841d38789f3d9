target_sources(afield_core PRIVATE jump_detector.cc orientation_filter.cc)

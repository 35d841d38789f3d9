target_sources(afield_core PRIVATE
  event_detector.cc
)

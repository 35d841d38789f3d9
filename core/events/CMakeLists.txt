target_sources(afield_core PRIVATE
  carriers.cc
  contact_events.cc
  event_batch.cc
  event_detector.cc
  marker_events.cc
  thresholds.cc
)

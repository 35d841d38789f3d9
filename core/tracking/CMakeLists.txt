target_sources(afield_core PRIVATE
  controls.cc
  device_frame.cc
  feeds.cc
  heading_correction.cc
  locator.cc
  motion_predictor.cc
  player_space.cc
  rig.cc
  site.cc
  stored_value.cc
  stream.cc
  stream_clock.cc
  track.cc
  tracker.cc
  walk_estimator.cc
  walk_filter.cc
)

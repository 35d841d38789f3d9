target_sources(afield_core PRIVATE
  digest.cc
  entities.cc
  event_queue.cc
  float_mode.cc
  game_world.cc
  level_assets.cc
  level_reader.cc
  own_poses.cc
  simulation.cc
  world_geometry.cc
)

target_sources(afield_core PRIVATE
  actions.cc
  known_names.cc
  live_stage.cc
  live_stage_impacts.cc
  objects.cc
  property_reader.cc
  rule_reader.cc
  script.cc
  shapes.cc
  stage_game.cc
  timers.cc
  wand.cc
)

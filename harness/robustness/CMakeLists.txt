target_sources(afield_harness PRIVATE
  ../cli/robustness_command.cc
  player_shots.cc
  robustness.cc
  shot_judge.cc
  tracking_errors.cc
)

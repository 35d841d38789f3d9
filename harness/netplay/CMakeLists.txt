target_sources(afield_harness PRIVATE
  press_ledger.cc scenario_match.cc shot_tally.cc simulated_match.cc)

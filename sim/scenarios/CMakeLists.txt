target_sources(afield_sim PRIVATE
  scenario.cc
  source_kinds.cc
)
afield_embed(afield_sim BuiltInScenarios "builtin/*.json")

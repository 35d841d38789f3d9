target_sources(afield_sim PRIVATE
  errands.cc
  evasion.cc
  fighter_bot.cc
  fighter_options.cc
  gunner.cc
  legs.cc
)

target_sources(afield_sim PRIVATE
  bot_guns.cc
  bot_source.cc
  gun_bot.cc
)

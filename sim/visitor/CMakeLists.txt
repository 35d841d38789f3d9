target_sources(afield_sim PRIVATE visitor_bot.cc)

target_sources(afield_sim PRIVATE synthetic_room.cc)

target_sources(afield_sim PRIVATE scanner.cc)

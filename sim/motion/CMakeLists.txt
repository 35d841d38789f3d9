target_sources(afield_sim PRIVATE
  keyframes.cc
  walker.cc
)

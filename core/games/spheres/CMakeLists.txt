target_sources(afield_core PRIVATE
  empathy.cc
  spheres.cc
)

target_sources(afield_core PRIVATE
  role.cc
)

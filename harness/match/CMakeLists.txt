target_sources(afield_harness PRIVATE
  evidence.cc
  match_guest.cc
  match_host.cc
)

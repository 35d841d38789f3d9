target_sources(afield_harness PRIVATE
  evidence.cc
  join_command.cc
  match_guest.cc
  match_host.cc
  match_time_source.cc
  served_match.cc
  ticket_file.cc
)

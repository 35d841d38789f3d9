target_sources(afield_io PRIVATE
  patches.cc
  scan_check.cc
  scan_file.cc
  scan_format.cc
)

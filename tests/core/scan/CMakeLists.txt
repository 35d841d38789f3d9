afield_test(scan
  SOURCES geometry_test.cc room_test.cc scan_file_test.cc scanned_shooter_test.cc
  LIBRARIES afield::sim afield::shooter_rules)

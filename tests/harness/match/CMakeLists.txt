afield_test(match THREADED
  SOURCES guards_test.cc join_test.cc loopback_test.cc match_test.cc
  LIBRARIES afield::harness afield_test_program enet)
afield_add_subfolders()

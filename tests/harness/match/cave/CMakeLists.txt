afield_test(cave THREADED SOURCES cave_test.cc node_process_test.cc
  LIBRARIES afield_test_games afield_test_program)

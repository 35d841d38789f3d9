afield_test(netplay SOURCES explore_network_test.cc own_poses_test.cc simulated_match_test.cc
  LIBRARIES afield_test_games afield_test_program)

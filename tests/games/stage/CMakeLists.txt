afield_test(stage
  SOURCES joints_test.cc locations_test.cc rules_test.cc scenarios_test.cc script_test.cc wand_test.cc
  LIBRARIES afield_test_games afield_test_studio afield_test_program)

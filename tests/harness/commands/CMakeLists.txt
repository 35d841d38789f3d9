afield_test(cli
  SOURCES corpus_test.cc cut_test.cc
    expectations_test.cc outputs_test.cc replay_test.cc search_test.cc
    usage_test.cc
  LIBRARIES afield_test_games afield_test_program)
afield_add_subfolders()

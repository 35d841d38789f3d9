afield_test(planted
  SOURCES planted_games.cc planted_test.cc program_under_test.cc verdicts_test.cc
  LIBRARIES afield::testing afield_test_program)

afield_test(limits
  SOURCES limits_test.cc strangers_test.cc
  LIBRARIES afield_test_games afield_test_program lz4 zstd)

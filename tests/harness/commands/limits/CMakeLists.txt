afield_test(limits
  SOURCES limits_test.cc strangers_test.cc
  LIBRARIES afield::harness afield_test_program lz4 zstd)

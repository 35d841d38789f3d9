afield_test(formats
  SOURCES decoders_test.cc nmea_decoder_test.cc table_decoder_test.cc
  LIBRARIES afield::io absl::strings)

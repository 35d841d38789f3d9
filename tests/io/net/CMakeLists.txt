afield_test(net THREADED
  SOURCES access_test.cc connection_test.cc message_codec_test.cc playout_clock_test.cc
  LIBRARIES afield::io)

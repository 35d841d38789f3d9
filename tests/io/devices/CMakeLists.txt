afield_test(devices THREADED
  SOURCES device_thread_test.cc device_uri_test.cc live_decoders_test.cc stream_health_test.cc
  LIBRARIES afield::io absl::strings)
afield_add_subfolders()

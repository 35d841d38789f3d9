afield_test(live_devices THREADED
  SOURCES doctor_test.cc fake_devices.cc gnss_test.cc jsonl_and_file_test.cc live_session.cc
    serial_test.cc udp_test.cc vrpn_test.cc
  LIBRARIES afield_test_games afield_test_program)

find_package(Threads REQUIRED)

target_sources(afield_io PRIVATE
  byte_driver.cc
  conversation.cc
  device_protocol.cc
  device_rig.cc
  device_schemes.cc
  device_thread.cc
  device_uri.cc
  devices.cc
  file_driver.cc
  gpsd_driver.cc
  imu_driver.cc
  jsonl_driver.cc
  nmea_driver.cc
  opentrack_driver.cc
  osc_driver.cc
  serial_port.cc
  sockets.cc
  station_drivers.cc
  stream_health.cc
  vrpn_driver.cc
)
target_link_libraries(afield_io PRIVATE Threads::Threads)

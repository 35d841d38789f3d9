find_package(Threads REQUIRED)

target_sources(afield_io PRIVATE
  device_rig.cc
  device_schemes.cc
  device_thread.cc
  device_uri.cc
  devices.cc
  serial_port.cc
  stream_health.cc
)
target_link_libraries(afield_io PRIVATE Threads::Threads)

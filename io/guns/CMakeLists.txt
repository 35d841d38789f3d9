target_sources(afield_io PRIVATE
  duty_limiter.cc
  evdev_decoder.cc
  evdev_driver.cc
  evdev_nodes.cc
  haptic_output.cc
  solenoid_driver.cc
)

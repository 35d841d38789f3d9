afield_test(guns SOURCES evdev_test.cc solenoid_test.cc LIBRARIES afield::io)

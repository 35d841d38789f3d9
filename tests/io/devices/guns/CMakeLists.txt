afield_test(guns THREADED SOURCES evdev_test.cc solenoid_test.cc LIBRARIES afield::io)

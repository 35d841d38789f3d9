afield_test(tags SOURCES tags_test.cc LIBRARIES afield::io apriltag)

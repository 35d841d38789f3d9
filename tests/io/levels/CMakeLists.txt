afield_test(documents SOURCES json_test.cc LIBRARIES afield::io)

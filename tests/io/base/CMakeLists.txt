afield_test(files SOURCES files_test.cc LIBRARIES afield::io)

afield_test(export SOURCES export_test.cc LIBRARIES afield::io)

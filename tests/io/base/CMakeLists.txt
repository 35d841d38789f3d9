afield_test(files SOURCES files_test.cc LIBRARIES afield::io)
afield_test(documents SOURCES json_test.cc LIBRARIES afield::io)
afield_test(sequencer SOURCES sequencer_test.cc LIBRARIES afield::io)

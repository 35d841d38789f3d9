afield_test(sequencer SOURCES sequencer_test.cc LIBRARIES afield::io)

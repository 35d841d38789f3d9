afield_add_traces(afield "${PROJECT_SOURCE_DIR}/traces" OPTIONS --check sync)
afield_test(old_traces SOURCES old_traces_test.cc LIBRARIES afield_test_program)

afield_test(jobs SOURCES jobs_test.cc LIBRARIES afield::harness)

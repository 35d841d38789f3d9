add_library(afield_test_studio STATIC studio.cc)
afield_configure(afield_test_studio)
target_link_libraries(afield_test_studio PUBLIC afield::io GTest::gmock)

afield_test(events
  SOURCES events_test.cc modes_test.cc properties_test.cc
  LIBRARIES afield_test_studio)

afield_test(physics
  SOURCES bodies_test.cc casts_test.cc joints_test.cc restore_test.cc swings_test.cc
  LIBRARIES afield::core)

afield_add_subfolders()

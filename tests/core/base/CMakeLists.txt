afield_test(base SOURCES numbers_test.cc state_test.cc value_test.cc)

list(APPEND CMAKE_MODULE_PATH /usr/share/cmake/geographiclib)
find_package(GeographicLib REQUIRED)
afield_test(math SOURCES functions_test.cc geometry_test.cc
  LIBRARIES afield::core ${GeographicLib_LIBRARIES})

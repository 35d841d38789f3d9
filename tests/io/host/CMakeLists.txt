# A host as an engine would load it. It must link with nothing but afield::host.
add_library(afield_test_plugin MODULE plugin/plugin.cc)
afield_configure(afield_test_plugin)
target_link_libraries(afield_test_plugin PRIVATE afield::host)
set_target_properties(afield_test_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

afield_test(host THREADED SOURCES host_test.cc
  LIBRARIES afield::host afield_test_program ${CMAKE_DL_LIBS})
add_dependencies(host_test afield_test_plugin)

add_library(afield_test_files STATIC files.cc)
afield_configure(afield_test_files)
set_source_files_properties(files.cc PROPERTIES COMPILE_DEFINITIONS
  "AFIELD_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";AFIELD_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

add_library(afield_test_support STATIC main.cc)
afield_configure(afield_test_support)
target_link_libraries(afield_test_support PUBLIC
  afield::core afield_test_files GTest::gmock rapidcheck absl::strings absl::str_format)

add_library(afield_test_program STATIC program.cc)
afield_configure(afield_test_program)
target_link_libraries(afield_test_program PUBLIC afield::io afield_test_files absl::strings)
add_dependencies(afield_test_program afield)

add_library(afield_test_games INTERFACE)
target_link_libraries(afield_test_games INTERFACE
  afield::shooter afield::stage afield::city afield::story)

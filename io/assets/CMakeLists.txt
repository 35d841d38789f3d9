find_package(PkgConfig REQUIRED)
pkg_check_modules(AFIELD_STB REQUIRED stb)

target_sources(afield_io PRIVATE asset_files.cc model_file.cc)
target_include_directories(afield_io SYSTEM PRIVATE ${AFIELD_STB_INCLUDE_DIRS})
target_link_libraries(afield_io PRIVATE ${AFIELD_STB_LINK_LIBRARIES})

afield_sources(afield_io)
# By name, having no CMake package that is the same in Debian and Ubuntu.
target_link_libraries(afield_io PRIVATE turbojpeg)

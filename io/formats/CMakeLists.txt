find_package(EXPAT REQUIRED)
afield_sources(afield_io)
target_link_libraries(afield_io PRIVATE EXPAT::EXPAT)

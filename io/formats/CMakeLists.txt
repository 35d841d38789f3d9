find_package(EXPAT REQUIRED)
find_package(LibArchive REQUIRED)
afield_sources(afield_io)
target_link_libraries(afield_io PRIVATE EXPAT::EXPAT LibArchive::LibArchive)

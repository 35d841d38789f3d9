find_package(SQLite3 REQUIRED)
afield_sources(afield_io)
target_link_libraries(afield_io PRIVATE SQLite::SQLite3 zstd)

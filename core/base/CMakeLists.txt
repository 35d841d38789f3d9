find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(afield_core SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
afield_sources(afield_core)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(afield_core SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_sources(afield_core PRIVATE
  event.cc
  nearest_name.cc
  random.cc
  role.cc
  state.cc
  state_visitors.cc
  value.cc
  value_reader.cc
  words.cc
)

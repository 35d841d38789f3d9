find_package(assimp REQUIRED)
find_package(GEOS 3.10 REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(AFIELD_OSMIUM_INCLUDE osmium/version.hpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(AFIELD_STB REQUIRED stb)

afield_sources(afield_io)
target_include_directories(afield_io SYSTEM PRIVATE
  "${AFIELD_OSMIUM_INCLUDE}" ${AFIELD_STB_INCLUDE_DIRS})
target_link_libraries(afield_io PRIVATE
  assimp::assimp GEOS::geos_c Threads::Threads ZLIB::ZLIB
  ${AFIELD_STB_LINK_LIBRARIES})

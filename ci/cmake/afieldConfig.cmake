# find_package(afield) gives afield::core, afield::io, afield::sim and afield::harness. Each links
# those before it. They are static, so their own dependencies have to be found too.

include(CMakeFindDependencyMacro)
find_dependency(absl)
find_dependency(assimp)
find_dependency(EXPAT)
find_dependency(GEOS)
find_dependency(pugixml)
find_dependency(Threads)
find_dependency(ZLIB)

include("${CMAKE_CURRENT_LIST_DIR}/afieldTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/afieldTesting.cmake")

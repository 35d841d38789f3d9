# Compiles Bullet from source into the object library afield_bullet. Packaged builds fuse
# multiply-adds on some CPUs and call libm, so their results differ between machines.

set(AFIELD_BULLET_SOURCE "$ENV{AFIELD_BULLET_SOURCE}" CACHE PATH
  "A folder with the source of Bullet 3.24. If empty, it is fetched into the user's cache.")

execute_process(
  COMMAND "${CMAKE_COMMAND}" -E env "AFIELD_BULLET_SOURCE=${AFIELD_BULLET_SOURCE}"
    "${PROJECT_SOURCE_DIR}/ci/fetch-bullet"
  OUTPUT_VARIABLE bullet_folder OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Bullet's source is missing. Unpack Bullet 3.24 and name its folder with "
    "-DAFIELD_BULLET_SOURCE=FOLDER.")
endif()

# afield_bullet_library(TARGET FOLDER NAME...) compiles Bullet's files of those names as one unit.
function(afield_bullet_library target folder)
  set(includes "")
  foreach(name IN LISTS ARGN)
    file(GLOB path RELATIVE "${folder}/src" "${folder}/src/${name}.cpp"
      "${folder}/src/LinearMath/${name}.cpp" "${folder}/src/BulletCollision/*/${name}.cpp")
    string(APPEND includes "#include <${path}>\n")
  endforeach()
  file(CONFIGURE OUTPUT bullet.cc @ONLY CONTENT [[
#include "core/physics/bullet/prelude.h"

namespace afield {
inline namespace bullet {
@includes@}
}
]])
  add_library(${target} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/bullet.cc")
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF BULLET_FOLDER "${folder}")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE "${folder}/src")
  # GCC 12's vectoriser fuses multiply-adds even when told not to contract.
  target_compile_options(${target} PRIVATE
    -w -ffp-contract=off $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)
endfunction()

# Only shapes, trees, manifolds, GJK and EPA are used. afield has its own contacts and dynamics.
afield_bullet_library(afield_bullet "${bullet_folder}"
  btAlignedAllocator btConvexHullComputer btGeometryUtil btVector3 btDbvt btQuantizedBvh
  btCollisionObject btContinuousConvexCollision btConvexCast btGjkEpa2
  btGjkEpaPenetrationDepthSolver btGjkPairDetector btPersistentManifold btRaycastCallback
  btVoronoiSimplexSolver btBoxShape btBvhTriangleMeshShape btCapsuleShape btCollisionShape
  btCompoundShape btConcaveShape btConvexHullShape btConvexInternalShape btConvexPolyhedron
  btConvexShape btCylinderShape btOptimizedBvh btPolyhedralConvexShape btSphereShape
  btStaticPlaneShape btStridingMeshInterface btTriangleCallback btTriangleIndexVertexArray
  btTriangleMeshShape
  # Never made, but Bullet casts to them, and UBSan needs their types.
  btConeShape btConvexPointCloudShape)

# afield_bullet_sources(TARGET FILE...) adds sources that may include core/physics/bullet/api.h.
# No other source has Bullet on its include path.
function(afield_bullet_sources target)
  get_target_property(folder afield_bullet BULLET_FOLDER)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE files)
  target_sources(${target} PRIVATE ${files})
  set_source_files_properties(${files} TARGET_DIRECTORY ${target}
    PROPERTIES COMPILE_OPTIONS "-isystem;${folder}/src")
endfunction()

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

# Only shapes, trees and collision detection are used. afield has its own dynamics.
set(LinearMath btAlignedAllocator btConvexHullComputer btGeometryUtil btQuickprof btThreads btVector3)
set(BroadphaseCollision btCollisionAlgorithm btDbvt btDispatcher btQuantizedBvh)
set(CollisionDispatch SphereTriangleDetector btActivatingCollisionAlgorithm
  btBoxBoxCollisionAlgorithm btBoxBoxDetector btCollisionDispatcher btCollisionObject
  btCompoundCollisionAlgorithm btCompoundCompoundCollisionAlgorithm
  btConvexConcaveCollisionAlgorithm btConvexConvexAlgorithm btConvexPlaneCollisionAlgorithm
  btDefaultCollisionConfiguration btEmptyCollisionAlgorithm btHashedSimplePairCache btManifoldResult
  btSphereSphereCollisionAlgorithm btSphereTriangleCollisionAlgorithm)
set(NarrowPhaseCollision btContinuousConvexCollision btConvexCast btGjkConvexCast btGjkEpa2
  btGjkEpaPenetrationDepthSolver btGjkPairDetector btMinkowskiPenetrationDepthSolver
  btPersistentManifold btPolyhedralContactClipping btRaycastCallback btSubSimplexConvexCast
  btVoronoiSimplexSolver)
set(CollisionShapes btBoxShape btBvhTriangleMeshShape btCapsuleShape btCollisionShape
  btCompoundShape btConcaveShape btConvexHullShape btConvexInternalShape btConvexPolyhedron
  btConvexShape btCylinderShape btMiniSDF btOptimizedBvh btPolyhedralConvexShape btSdfCollisionShape
  btSphereShape btStaticPlaneShape btStridingMeshInterface btTriangleCallback
  btTriangleIndexVertexArray btTriangleMeshShape)
set(includes "")
foreach(folder IN ITEMS LinearMath BulletCollision/BroadphaseCollision
    BulletCollision/CollisionDispatch BulletCollision/NarrowPhaseCollision
    BulletCollision/CollisionShapes)
  cmake_path(GET folder FILENAME list)
  foreach(name IN LISTS ${list})
    string(APPEND includes "#include <${folder}/${name}.cpp>\n")
  endforeach()
endforeach()

file(CONFIGURE OUTPUT bullet.cc @ONLY CONTENT [[
#include "core/physics/bullet/prelude.h"

// For Bullet's profiler. It would otherwise be opened inside the namespace.
#ifdef _WIN32
#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

namespace afield {
inline namespace bullet {
@includes@}
}
]])
add_library(afield_bullet OBJECT "${CMAKE_CURRENT_BINARY_DIR}/bullet.cc")
set_target_properties(afield_bullet PROPERTIES
  CXX_STANDARD 17 EXPORT_COMPILE_COMMANDS OFF BULLET_FOLDER "${bullet_folder}")
target_include_directories(afield_bullet PRIVATE "${PROJECT_SOURCE_DIR}")
target_include_directories(afield_bullet SYSTEM PRIVATE "${bullet_folder}/src")
# GCC 12's vectoriser fuses multiply-adds even when told not to contract.
target_compile_options(afield_bullet PRIVATE
  -w -ffp-contract=off $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>)

# afield_bullet_sources(TARGET FILE...) adds sources that may include core/physics/bullet/api.h.
# No other source has Bullet on its include path.
function(afield_bullet_sources target)
  get_target_property(folder afield_bullet BULLET_FOLDER)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE files)
  target_sources(${target} PRIVATE ${files})
  set_source_files_properties(${files} TARGET_DIRECTORY ${target}
    PROPERTIES COMPILE_OPTIONS "-isystem;${folder}/src")
endfunction()

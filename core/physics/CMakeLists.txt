include(Bullet)
target_sources(afield_core PRIVATE $<TARGET_OBJECTS:afield_bullet>)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cc)
afield_bullet_sources(afield_core ${sources})
# The folder is one large unit of small vector arithmetic, of which GCC would stop inlining a third.
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set_property(SOURCE ${sources} TARGET_DIRECTORY afield_core APPEND PROPERTY COMPILE_OPTIONS
  -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_property(SOURCE ${sources} TARGET_DIRECTORY afield_core APPEND PROPERTY COMPILE_OPTIONS
    --param=inline-unit-growth=400 --param=large-function-growth=400
    --param=large-stack-frame=4096 --param=early-inlining-insns=30)
endif()

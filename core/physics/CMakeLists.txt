include(Bullet)
target_sources(afield_core PRIVATE $<TARGET_OBJECTS:afield_bullet>)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cc)
afield_bullet_sources(afield_core ${sources})

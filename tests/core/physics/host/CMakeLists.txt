# A host program with a Bullet of its own: in single precision, in the global namespace, on libm.
get_target_property(bullet_folder afield_bullet BULLET_FOLDER)
add_library(host_bullet OBJECT
  "${bullet_folder}/src/btLinearMathAll.cpp"
  "${bullet_folder}/src/btBulletCollisionAll.cpp")
set_target_properties(host_bullet PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(host_bullet SYSTEM PUBLIC "${bullet_folder}/src")
target_compile_options(host_bullet PRIVATE -O0 -w)
afield_test(host_bullet SOURCES host_bullet_test.cc LIBRARIES host_bullet afield::core)

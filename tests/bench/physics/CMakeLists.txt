# Overlaps are measured by Bullet's own collision world, which the core leaves out. The linker takes
# this fuller copy in place of the core's.
get_target_property(bullet_folder afield_bullet BULLET_FOLDER)
afield_bullet_library(bench_bullet "${bullet_folder}" btLinearMathAll btBulletCollisionAll)
afield_bench(physics SOURCES pen_runs.cc pen.cc physics_bench.cc
  LIBRARIES bench_bullet afield::core absl::strings ode)
afield_bullet_sources(physics_bench ode.cc overlap.cc)
afield_bench(large SOURCES large_bench.cc LIBRARIES afield_bench_commands)

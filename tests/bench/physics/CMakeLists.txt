afield_bench(physics SOURCES ode.cc physics_bench.cc LIBRARIES afield::core absl::strings ode)
afield_bullet_sources(physics_bench bare_bullet.cc pen.cc)

afield_bench(physics SOURCES physics_bench.cc LIBRARIES afield::core absl::strings)
afield_bullet_sources(physics_bench bare_bullet.cc pen.cc)

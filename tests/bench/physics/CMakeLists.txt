afield_bench(physics SOURCES pen_runs.cc pen.cc physics_bench.cc
  LIBRARIES afield::core absl::strings ode)
afield_bullet_sources(physics_bench ode.cc overlap.cc)
afield_bench(large SOURCES large_bench.cc LIBRARIES afield_bench_commands)

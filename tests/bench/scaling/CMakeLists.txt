if(NOT TARGET afield_testing OR NOT TARGET afield_xr_runtime OR NOT AFIELD_FRONTEND)
  return()
endif()
afield_bench(scaling SOURCES library_jobs.cc scaling_bench.cc scaling_inputs.cc
  LIBRARIES afield_bench_commands afield::c afield::testing afield_shooter_rules)
add_dependencies(scaling_bench afield_python afield_xr_runtime)
# The probe is made later, among the tests, and only where there is an OpenXR loader.
find_library(AFIELD_OPENXR_LOADER openxr_loader)
find_library(AFIELD_EPOXY epoxy)
if(AFIELD_OPENXR_LOADER AND AFIELD_EPOXY)
  add_dependencies(scaling_bench afield_probe_app)
endif()

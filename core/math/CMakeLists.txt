target_sources(afield_core PRIVATE
  exponential.cc
  geodesy.cc
  rotation.cc
  trigonometry.cc
)

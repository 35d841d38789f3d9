target_sources(afield_harness PRIVATE
  cut.cc
  relocation.cc
  shrink.cc
  trial.cc
  window.cc
)

target_sources(afield_sim PRIVATE
  damage.cc fault.cc fault_source.cc faulty_stream.cc random_faults.cc spec_parts.cc)

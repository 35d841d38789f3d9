afield_sources(afield_host)
afield_embed(afield_host BuiltInRigs "rigs/*.json")
set_source_files_properties(recorder.cc TARGET_DIRECTORY afield_host
  PROPERTIES COMPILE_DEFINITIONS "AFIELD_VERSION=\"${PROJECT_VERSION}\"")

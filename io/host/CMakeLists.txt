afield_sources(afield_io)
afield_embed(afield_io BuiltInRigs "rigs/*.json")
set_source_files_properties(recorder.cc TARGET_DIRECTORY afield_io
  PROPERTIES COMPILE_DEFINITIONS "AFIELD_VERSION=\"${PROJECT_VERSION}\"")

find_package(nlohmann_json REQUIRED)
target_link_libraries(afield_io PRIVATE "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")
target_sources(afield_io PRIVATE
  documents.cc
  json_parser.cc
  json_writer.cc
)
afield_embed(afield_io BuiltInLevels "builtin/*.json")
afield_embed(afield_io BuiltInRigs "rigs/*.json")

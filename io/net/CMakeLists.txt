find_package(FlatBuffers REQUIRED)

set(generated_folder "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(schema "${CMAKE_CURRENT_SOURCE_DIR}/schema/wire.fbs")
add_custom_command(OUTPUT "${generated_folder}/wire_generated.h"
  COMMAND flatbuffers::flatc --cpp --scoped-enums -o "${generated_folder}" "${schema}"
  DEPENDS "${schema}"
  COMMENT "Compiling the network schema")
add_custom_target(afield_net_schema DEPENDS "${generated_folder}/wire_generated.h")
add_dependencies(afield_io afield_net_schema)

set(codec_sources message_codec.cc packet_codec.cc)
set_property(SOURCE ${codec_sources} TARGET_DIRECTORY afield_io
  APPEND PROPERTY COMPILE_OPTIONS -isystem "${generated_folder}")

afield_sources(afield_io)
# These go by name, having no CMake package in Debian.
target_link_libraries(afield_io PRIVATE enet sodium zstd)

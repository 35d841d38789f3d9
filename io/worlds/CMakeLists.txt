find_package(assimp REQUIRED)
find_package(GEOS 3.10 REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(AFIELD_OSMIUM_INCLUDE osmium/version.hpp REQUIRED)

target_sources(afield_io PRIVATE
  brush.cc
  building.cc
  child_process.cc
  chunk_builder.cc
  confined_files.cc
  confined_folder.cc
  geojson_reader.cc
  isolated_import.cc
  level_draft.cc
  map_level.cc
  mesh_level.cc
  obj_text.cc
  open_ground.cc
  osm_data.cc
  osm_pbf_reader.cc
  osm_xml_reader.cc
  ply_check.cc
  quake_entities.cc
  quake_geometry.cc
  quake_keys.cc
  quake_level.cc
  quake_map.cc
  region.cc
  remarks.cc
  standing_room.cc
  walking_reach.cc
  world_import.cc
)
target_include_directories(afield_io SYSTEM PRIVATE "${AFIELD_OSMIUM_INCLUDE}")
target_link_libraries(afield_io PRIVATE
  assimp::assimp GEOS::geos_c pugixml::pugixml Threads::Threads ZLIB::ZLIB)

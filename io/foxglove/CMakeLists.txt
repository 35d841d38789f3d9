target_sources(afield_io PRIVATE
  foxglove_export.cc
  foxglove_scene.cc
  foxglove_schemas.cc
  foxglove_values.cc
)

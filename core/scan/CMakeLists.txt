target_sources(afield_core PRIVATE
  prism.cc
  room.cc
  room_survey.cc
  tile_finder.cc
  triangle_index.cc
)

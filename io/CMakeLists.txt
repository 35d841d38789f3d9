afield_layer(io)
target_link_libraries(afield_io PUBLIC afield::core PRIVATE absl::strings absl::str_format)

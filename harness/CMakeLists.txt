afield_layer(harness)
target_link_libraries(afield_harness PUBLIC afield::sim PRIVATE absl::strings absl::str_format)

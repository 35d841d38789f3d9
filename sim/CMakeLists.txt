afield_layer(sim)
target_link_libraries(afield_sim PUBLIC afield::io PRIVATE absl::strings absl::str_format)

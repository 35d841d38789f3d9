target_sources(afield_io PRIVATE
  input_file.cc
  output_file.cc
  text_encoding.cc
)

target_sources(afield_io PRIVATE
  clock.cc
  input_file.cc
  links.cc
  output_file.cc
  shell_words.cc
  text_encoding.cc
)

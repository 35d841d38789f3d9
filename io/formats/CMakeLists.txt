find_package(EXPAT REQUIRED)

target_sources(afield_io PRIVATE
  calendar.cc
  column_name.cc
  decoder.cc
  fastrak_decoder.cc
  gpsd_decoder.cc
  gpx_decoder.cc
  intersense_decoder.cc
  json_keys.cc
  jsonl_decoder.cc
  line_decoder.cc
  measurements.cc
  nmea_clock.cc
  nmea_decoder.cc
  nmea_sentence.cc
  numbers.cc
  opentrack_decoder.cc
  osc_decoder.cc
  printed_table_decoder.cc
  ros_decoder.cc
  sample_json.cc
  table_clock.cc
  table_decoder.cc
  table_dialect.cc
  table_header.cc
  table_layout.cc
  table_row.cc
  vrpn_decoder.cc
  words.cc
)
target_link_libraries(afield_io PRIVATE EXPAT::EXPAT)

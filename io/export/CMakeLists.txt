target_sources(afield_io PRIVATE
  body_exporter.cc
  event_exporter.cc
  export_document.cc
  export_text.cc
  pose_exporter.cc
  sample_exporter.cc
)

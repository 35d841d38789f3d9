target_sources(afield_harness PRIVATE
  ../cli/report_command.cc
  actor_frames.cc
  event_digest.cc
  floor_plan.cc
  log_histogram.cc
  miss_reason.cc
  page_values.cc
  player_paths.cc
  recorded_paths.cc
  report.cc
  report_page.cc
  shot_digest.cc
  stream_digest.cc
)
afield_embed(afield_harness ReportPageFiles "page/*")

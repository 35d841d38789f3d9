target_sources(afield_harness PRIVATE
  differences.cc
  draft.cc
  event_check.cc
  event_pattern.cc
  expectation_check.cc
  expectations.cc
  findings.cc
  hash_check.cc
  live_checks.cc
  pattern_doubts.cc
  recorded_outputs.cc
  replay.cc
  trace_diff.cc
)

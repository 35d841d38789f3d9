target_sources(afield_sim PRIVATE
  report_schedule.cc sensor_error.cc sensor_profile.cc sensor_source.cc)
afield_embed(afield_sim EmbeddedSensorProfiles "profiles/*.json")

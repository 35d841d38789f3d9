afield_sources(afield_sim)
afield_embed(afield_sim EmbeddedSensorProfiles "profiles/*.json")

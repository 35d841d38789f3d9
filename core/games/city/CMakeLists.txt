target_sources(afield_core PRIVATE
  builders.cc
  city.cc
  development.cc
  invariants.cc
  land.cc
  mayor_bot.cc
  people.cc
  perlin.cc
  pointing.cc
  present.cc
  road_joiner.cc
  rules.cc
  street_plan.cc
  strolling.cc
  survey.cc
  town.cc
  traffic.cc
)
afield_embed(afield_core CityFiles "*.json")

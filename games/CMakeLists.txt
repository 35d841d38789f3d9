file(GLOB rules CONFIGURE_DEPENDS */rules/*.cc)
target_sources(afield_core PRIVATE ${rules})
target_include_directories(afield_core PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/stage/include>")
install(DIRECTORY stage/include/afield TYPE INCLUDE)
afield_embed(afield_core ShooterFiles "shooter/rules/*.json")
afield_embed(afield_core CityFiles "city/rules/*.json")
afield_embed(afield_host BuiltInLevels "*/levels/*.json")

file(GLOB bots CONFIGURE_DEPENDS shooter/*.cc story/*.cc)
target_sources(afield_sim PRIVATE ${bots})
target_sources(afield_harness PRIVATE built_in_games.cc city/city_command.cc)

add_executable(afield main.cc)
afield_configure(afield)
target_link_libraries(afield PRIVATE afield::harness)
set_target_properties(afield PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

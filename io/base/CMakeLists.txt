find_package(nlohmann_json REQUIRED)
target_link_libraries(afield_host PRIVATE "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")
afield_sources(afield_host)

// GeoJSON's features, in the form that OpenStreetMap's have too.
#pragma once

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/value.h"
#include "io/levels/maps/map_feature.h"

namespace afield {

// From a FeatureCollection, a Feature or a bare geometry (RFC 7946). Properties become tags.
absl::StatusOr<std::vector<MapFeature>> ReadGeoJson(const Value& root, std::string_view path);

}  // namespace afield

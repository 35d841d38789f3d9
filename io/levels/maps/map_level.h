// Makes a level of the features that the OpenStreetMap and GeoJSON readers give.
#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "io/levels/maps/level_draft.h"
#include "io/levels/maps/map_feature.h"
#include "io/levels/maps/world_import.h"

namespace afield {

// For a file of bare footprints: if nothing is tagged as a building, every area that is not tagged
// as something else is taken for one.
void AssumeAreasAreBuildings(std::vector<MapFeature>& features);

// The features' buildings on flat ground, where they really stand, with the open ground stocked.
absl::StatusOr<LevelDraft> MapLevel(const std::vector<MapFeature>& features,
                                    const WorldOptions& options);

}  // namespace afield

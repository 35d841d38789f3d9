// The shape that OpenStreetMap's tags give a building.
#pragma once

#include <optional>
#include <string_view>

#include "afield/level.h"
#include "afield/level_making.h"
#include "io/levels/maps/map_feature.h"
#include "io/levels/maps/region.h"

namespace afield {

struct Building {
  std::string name;
  std::string place;
  bool is_part = false;  // Of a building that has an outline of its own.
  Region footprint{};
  double base_m = 0;
  double top_m = 0;
};

// In metres, from "12", "12,5 m", "40 ft" or "7'4\"".
std::optional<double> LengthInTag(std::string_view tag);

// Takes its heights from the feature's tags, and notes what it has to assume.
Building MakeBuilding(const MapFeature& feature, Region footprint, Remarks& changed);

// Walls, a flat roof and, if it is off the ground, an underside.
GeometryChunk Extrude(const Building& building, Remarks& unsupported);

}  // namespace afield

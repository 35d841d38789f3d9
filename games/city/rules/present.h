// Turns the city's state into a Scene. It changes nothing.
#pragma once

#include "city_state.h"

namespace afield::city {

struct RoadShape {
  std::string_view model;
  size_t quarter_turns = 0;  // Anticlockwise.
};

// Bit n of `roads` is set if there is a road on side n.
RoadShape RoadShapeFor(unsigned roads);

void PresentCity(const World& world, const CityState& state, const Viewer& viewer, Scene& scene);

}  // namespace afield::city

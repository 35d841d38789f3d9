// Finds the grid that a receiver rounded its coordinates to. A cell of that grid is narrower the
// nearer it is to a pole, so a walk that is moved elsewhere still gives away its latitude, unless
// its fixes are spread over their cells.
#pragma once

#include <vector>

namespace afield {

// The step that most of these latitudes, or longitudes, are multiples of. Zero if there is none.
double RoundingStepDeg(std::vector<double> values_deg);

}  // namespace afield

#pragma once

#include <vector>

#include "afield/game.h"

namespace afield::city {

std::vector<Invariant> CityInvariants();

}  // namespace afield::city

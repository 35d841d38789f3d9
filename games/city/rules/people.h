#pragma once

#include <cstdint>

#include "afield/random.h"
#include "land.h"

namespace afield::city {

// How many the city's jobs can keep, whether or not there are homes for them.
int64_t LivelihoodsIn(const Land& land);

// One beat of people moving in, or out if there is too little work.
void MovePeople(Land& land, Random& random);

}  // namespace afield::city

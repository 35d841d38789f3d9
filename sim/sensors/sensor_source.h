#pragma once

#include <cstdint>
#include <memory>

#include "afield/geodesy.h"
#include "afield/source.h"
#include "sim/sensors/sensor_profile.h"

namespace afield {

// Turns the perfect poses of `truth`, which are in the world frame, into what the profile's sensors
// would report. Other samples pass untouched, and the result ends when `truth` does.
//
// With GNSS, a head's stream carries fixes, with the world's origin at `origin`, and gains a second
// stream, "NAME/compass". A gun's or hand's stream carries orientations. Other poses pass.
std::unique_ptr<Source> WithSensors(std::unique_ptr<Source> truth, const SensorProfile& profile,
                                    const Geodetic& origin, uint64_t seed);

}  // namespace afield

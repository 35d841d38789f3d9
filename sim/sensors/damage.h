// Ways to spoil a reading. Each leaves alone a payload that it has no meaning for.
#pragma once

#include "afield/math.h"
#include "afield/random.h"
#include "afield/sample.h"

namespace afield {

// Whether it is of a kind that a stuck sensor repeats.
bool CanStick(const Payload& reading);
// Gives `reading` the values of an earlier one of the same kind, as a stuck sensor would.
void RepeatValues(const Payload& earlier, Payload& reading);
// Keeps in `earlier` what RepeatValues will need. An IMU's sensors may come in separate samples.
void RememberValues(const Payload& reading, Payload& earlier);

// Moves a fix (east and north), a pose or a sighted marker.
void Displace(Vec3 offset_m, Payload& reading);

// Makes one of its numbers NaN.
void PlantNan(Random& random, Payload& reading);

// Turns the heading of a compass anticlockwise. A magnetometer gains the horizontal field, at right
// angles to north, that would do the same; `up` is in its axes.
void Deflect(double angle_rad, Vec3 up, Payload& reading);

}  // namespace afield

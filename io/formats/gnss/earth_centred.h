// The Earth-centred, Earth-fixed (ECEF) coordinates and the GPS weeks in which receivers solve.
#pragma once

#include "afield/geodesy.h"
#include "afield/time.h"

namespace afield {

inline constexpr Duration kGpsWeek = Seconds(604'800);
inline constexpr Time kFirstGpsWeek = Time{} + Seconds(315'964'800);  // 6 January 1980.
inline constexpr int kLastGpsWeek = 9999;

inline Geodetic GeodeticOfEcef(Vec3 ecef_m) {
  // At latitude and longitude 0, east is y, north is z and up is x.
  constexpr double kEquatorialRadiusM = 6'378'137;
  return LocalFrame({}).ToGeodetic({ecef_m.y, ecef_m.z, ecef_m.x - kEquatorialRadiusM});
}

// Of a vector in ECEF axes, at a place.
inline Vec3 EastNorthUp(Vec3 ecef, const Geodetic& place) {
  const Vec3 v = Quat::FromAxisAngle({0, 1, 0}, Radians(place.lat_deg)) *
                 (Quat::FromAxisAngle({0, 0, 1}, Radians(-place.lon_deg)) * ecef);
  return {v.y, v.z, v.x};
}

// Clockwise from north, from 0 to 2 pi.
inline double CourseOf(Vec3 east_north_up) {
  const double course_rad = Atan2(east_north_up.x, east_north_up.y);
  return course_rad < 0 ? course_rad + 2 * kPi : course_rad;
}

}  // namespace afield

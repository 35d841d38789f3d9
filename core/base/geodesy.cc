#include "afield/geodesy.h"

namespace afield {
namespace {

// WGS 84.
constexpr double kEquatorRadiusM = 6378137;
constexpr double kFlattening = 1 / 298.257223563;
constexpr double kAxisRatio = 1 - kFlattening;
constexpr double kEccentricitySquared = kFlattening * (2 - kFlattening);

struct CosAndSin {
  double cos = 1;
  double sin = 0;
};

CosAndSin OfDegrees(double degrees) { return {Cos(Radians(degrees)), Sin(Radians(degrees))}; }

CosAndSin OfDirection(double x, double y) {
  const double length = std::sqrt(x * x + y * y);
  return length == 0 ? CosAndSin{} : CosAndSin{x / length, y / length};
}

// The equator's radius over the distance along the normal from the surface to the polar axis.
double NormalShortening(CosAndSin lat) {
  return std::sqrt(1 - kEccentricitySquared * lat.sin * lat.sin);
}

Vec3 ToEarthCentred(const Geodetic& place) {
  const CosAndSin lat = OfDegrees(place.lat_deg);
  const CosAndSin lon = OfDegrees(place.lon_deg);
  const double normal_m = kEquatorRadiusM / NormalShortening(lat);
  const double from_axis_m = (normal_m + place.height_m) * lat.cos;
  return {from_axis_m * lon.cos, from_axis_m * lon.sin,
          (normal_m * (1 - kEccentricitySquared) + place.height_m) * lat.sin};
}

// Bowring's method: the normal passes through the centre of curvature below the last guess. Two
// rounds reach a double's precision anywhere from deep underground to beyond the satellites.
Geodetic FromEarthCentred(Vec3 point_m) {
  constexpr double kEvoluteM = kEquatorRadiusM * kEccentricitySquared;
  const double from_axis_m = Length(Horizontal(point_m));
  CosAndSin reduced = OfDirection(from_axis_m * kAxisRatio, point_m.z);
  CosAndSin lat;
  for (int round = 0; round < 2; ++round) {
    lat = OfDirection(std::abs(from_axis_m - kEvoluteM * reduced.cos * reduced.cos * reduced.cos),
                      point_m.z + kEvoluteM / kAxisRatio * reduced.sin * reduced.sin * reduced.sin);
    reduced = OfDirection(lat.cos, lat.sin * kAxisRatio);
  }
  return {.lat_deg = Degrees(Atan2(lat.sin, lat.cos)),
          .lon_deg = Degrees(Atan2(point_m.y, point_m.x)),
          .height_m = from_axis_m * lat.cos + point_m.z * lat.sin -
                      kEquatorRadiusM * NormalShortening(lat)};
}

}  // namespace

LocalFrame::LocalFrame(const Geodetic& origin)
    : origin_(origin), origin_m_(ToEarthCentred(origin)) {
  const CosAndSin lat = OfDegrees(origin.lat_deg);
  const CosAndSin lon = OfDegrees(origin.lon_deg);
  east_ = {-lon.sin, lon.cos, 0};
  north_ = {-lat.sin * lon.cos, -lat.sin * lon.sin, lat.cos};
  up_ = {lat.cos * lon.cos, lat.cos * lon.sin, lat.sin};
}

Vec3 LocalFrame::ToLocal(const Geodetic& place) const {
  const Vec3 offset_m = ToEarthCentred(place) - origin_m_;
  return {Dot(offset_m, east_), Dot(offset_m, north_), Dot(offset_m, up_)};
}

Geodetic LocalFrame::ToGeodetic(Vec3 local_m) const {
  return FromEarthCentred(origin_m_ + (east_ * local_m.x + north_ * local_m.y + up_ * local_m.z));
}

}  // namespace afield

// Places on the WGS 84 ellipsoid, and the flat frame that a level lives in.
#pragma once

#include "afield/math.h"

namespace afield {

struct Geodetic {
  double lat_deg = 0;
  double lon_deg = 0;
  double height_m = 0;  // Above the ellipsoid, not above sea level.

  friend constexpr bool operator==(const Geodetic&, const Geodetic&) = default;
};

// East, north and up at an origin. Exact at any distance, at the poles and across 180 degrees.
class LocalFrame {
 public:
  explicit LocalFrame(const Geodetic& origin);

  Vec3 ToLocal(const Geodetic& place) const;
  Geodetic ToGeodetic(Vec3 local_m) const;
  const Geodetic& origin() const { return origin_; }

 private:
  Geodetic origin_;
  // In Earth-centred, Earth-fixed coordinates.
  Vec3 origin_m_;
  Vec3 east_;
  Vec3 north_;
  Vec3 up_;
};

}  // namespace afield

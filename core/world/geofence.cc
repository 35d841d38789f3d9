#include "afield/geofence.h"

#include <algorithm>

namespace afield {

bool Geofence::Holds(const TrackedPose& player, bool was_inside) const {
  // The sigma is of each axis, so 99% of positions are within three of the truth.
  constexpr double kSigmas = 3;
  // However good the tracker, someone who stands at the edge sways across it.
  constexpr double kLeastShare = 0.1;
  if (!player.has_position || player.position_quality == PoseQuality::kLost) return was_inside;
  const double margin_m =
      was_inside ? std::max(kSigmas * player.position_sigma_m, kLeastShare * radius_m) : 0;
  return Length(Horizontal(player.world_from_body.position_m - centre_m)) <= radius_m + margin_m;
}

}  // namespace afield

// Names and checks that every format shares.
#pragma once

#include <optional>
#include <string_view>

#include "afield/sample.h"

namespace afield {

// "fix", "pose", "orientation", "imu", "button", "axes", "marker", "scan", "command", "link" or
// "game_data", by the index of the payload's alternative.
std::string_view KindName(size_t payload_index);

// "none", "autonomous", "differential", "rtk_float", "rtk_fixed" or "dead_reckoning".
std::string_view NameOf(FixKind kind);
std::optional<FixKind> FixKindNamed(std::string_view name);

// Whether it is a fix that has no position.
bool IsVoidFix(const Payload& payload);
bool IsOnEarth(const GnssFix& fix);
// Whether it can be normalised. Trackers write zeros or NaN when they have lost sight.
bool IsRotation(const Quat& q);
// Missing if the number cannot be one.
std::optional<int> SatelliteCount(std::optional<double> number);

}  // namespace afield

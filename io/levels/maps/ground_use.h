// What OpenStreetMap's tags say about whether a person in a headset may be somewhere. site_survey.h
// turns the answers into areas. docs/levels.md lists the tags.
#pragma once

#include <optional>

#include "afield/level.h"
#include "io/levels/maps/map_feature.h"

namespace afield {

struct Danger {
  KeepOutKind kind = KeepOutKind::kOther;
  double margin_m = 2;
  std::optional<double> width_m{};  // Of a line. Missing for what must be an area.
  bool severs = true;               // No footpath passes through it, but at a crossing or a bridge.
  bool presumed = false;            // Private, except where public ground is mapped within it.
};

// A feature may be several things: a cycleway is a danger, and may be walked along.
struct GroundUse {
  std::optional<Danger> danger{};
  bool footpath = false;
  bool crossing = false;  // As a footpath, it passes every danger. As a point, it is on a road.
  bool barrier = false;   // A fence or, as a point, a locked gate.
  bool is_public = false;
  bool serves_houses = false;  // A residential street or a drive.
  bool may_be_house = false;   // A building that is not said to be anything else.

  bool any() const {
    return may_be_house || danger || footpath || crossing || barrier || is_public;
  }
};

// Few gardens are mapped, so one is presumed round every house.
inline constexpr Danger kGarden{KeepOutKind::kPrivate, 12, {}, false, true};

GroundUse UseOf(const MapFeature& feature);
bool IsBuilding(const MapFeature& feature);
bool IsUnderground(const MapFeature& feature);

}  // namespace afield

#include "io/levels/maps/ground_use.h"

#include <algorithm>

#include "io/formats/words.h"
#include "io/levels/maps/building.h"

namespace afield {
namespace {

using Kind = KeepOutKind;

constexpr double kLaneM = 3.3;
// Anything wider is a slip, as of centimetres.
constexpr double kWidestM = 200;

// Whether one of the tag's values, which semicolons separate, is among the words.
bool Says(const MapFeature& feature, std::string_view key, std::string_view words) {
  for (std::string_view rest = TagOf(feature.tags, key); !rest.empty();) {
    const size_t end = std::min(rest.find(';'), rest.size());
    if (IsAmong(Lowered(Trimmed(rest.substr(0, end))), words)) return true;
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return false;
}

bool Affirms(const MapFeature& feature, std::string_view key) {
  return feature.tags.contains(key) && !Says(feature, key, "no false 0");
}

// The more particular key overrules the general one.
bool IsClosedToWalkers(const MapFeature& feature) {
  return Says(feature, feature.tags.contains("foot") ? "foot" : "access",
              "private no military customers permit delivery agricultural forestry");
}

// The largest of a list or a range, such as "4;6", "14-20" or "~20". 0 if there is none.
double LargestIn(const MapFeature& feature, std::string_view key) {
  double largest = 0;
  for (std::string_view rest = TagOf(feature.tags, key); !rest.empty();) {
    const size_t end = std::min(rest.find_first_of(";|-~<>"), rest.size());
    largest = std::max(largest, LengthInTag(Trimmed(rest.substr(0, end))).value_or(0));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return largest;
}

double WidthOf(const MapFeature& feature, double usual_m) {
  const auto largest = [&feature](std::string_view key) { return LargestIn(feature, key); };
  const double lanes =
      std::max(largest("lanes"),
               largest("lanes:forward") + largest("lanes:backward") + largest("lanes:both_ways"));
  const double stated_m =
      std::max({largest("width"), largest("width:carriageway"), largest("est_width")});
  // Less than a lane is a slip, for what is usually wider.
  const double width_m = stated_m > 0 ? std::max(stated_m, std::min(usual_m, kLaneM)) : usual_m;
  return std::min(std::max(width_m, kLaneM * lanes), kWidestM);
}

bool ForbidsCrossing(const MapFeature& feature) {
  return Says(feature, "crossing", "no impassable informal");
}

bool AdmitsTraffic(const MapFeature& feature) {
  const auto admits = [&feature](std::string_view key) {
    return Says(feature, key, "yes designated");
  };
  return admits("motor_vehicle") || admits("motorcar") || admits("bus") || admits("psv");
}

// Its usual width is generous, since few are mapped with one. An unknown kind is a street.
Danger RoadOf(const MapFeature& feature) {
  const auto road = [&feature](double usual_m, double margin_m) {
    return Danger{Kind::kRoad, margin_m, WidthOf(feature, usual_m)};
  };
  if (Says(feature, "highway", "motorway trunk raceway")) return road(14, 5);
  if (Says(feature, "highway", "primary secondary")) return road(11, 3);
  if (Says(feature, "highway", "motorway_link trunk_link primary_link secondary_link tertiary")) {
    return road(8, 3);
  }
  if (Says(feature, "highway", "track") || Says(feature, "service", "driveway"))
    return road(3.5, 2);
  return road(Says(feature, "highway", "service") ? 5 : 7, 2);
}

void ReadHighway(const MapFeature& feature, GroundUse& use) {
  const bool for_riders = Says(feature, "highway", "cycleway bridleway");
  const bool for_walkers = Says(feature, "highway", "footway path pedestrian");
  // On a platform, `bus` says what stops beside it.
  if (((for_riders || for_walkers) && !AdmitsTraffic(feature)) ||
      Says(feature, "highway", "steps platform")) {
    use.footpath = !IsClosedToWalkers(feature) && !Says(feature, "foot", "use_sidepath");
    use.is_public = use.footpath && !for_riders;
    use.crossing = use.footpath && !ForbidsCrossing(feature) &&
                   (Says(feature, "footway", "crossing") || Says(feature, "path", "crossing") ||
                    Says(feature, "cycleway", "crossing") || Affirms(feature, "bridge") ||
                    Says(feature, "tunnel", "yes"));
    if (IsUnderground(feature) || use.is_public) return;
    use.danger = {for_riders ? Kind::kRoad : Kind::kPrivate, 1, WidthOf(feature, 2.5), false};
  } else if (IsUnderground(feature)) {
    return;
  } else if (Says(feature, "highway", "construction")) {
    use.danger = {Kind::kBuildingSite, 2, WidthOf(feature, 7)};
  } else if (Says(feature, "highway", "services rest_area")) {
    use.danger = {.kind = Kind::kCarPark, .severs = false};
  } else if (!Says(feature, "highway",
                   "no proposed planned abandoned razed corridor elevator bus_stop street_lamp")) {
    use.danger = RoadOf(feature);
  }
}

std::optional<Danger> DangerOf(const MapFeature& feature) {
  if (Says(feature, "railway",
           "rail light_rail subway narrow_gauge monorail funicular miniature preserved disused "
           "construction turntable")) {
    return Danger{Kind::kRailway, 5, 4};
  }
  if (Says(feature, "railway", "tram")) return Danger{Kind::kRailway, 3, 3};
  if (Says(feature, "railway", "platform")) return Danger{Kind::kRailway, 2, 4, false};
  if (Says(feature, "landuse", "railway") || Says(feature, "railway", "station yard")) {
    return Danger{.kind = Kind::kRailway, .severs = false};
  }
  if (Says(feature, "aeroway", "runway taxiway apron helipad")) {
    return Danger{Kind::kRoad, 5, WidthOf(feature, 30)};
  }
  if (Says(feature, "landuse", "highway") ||
      (Affirms(feature, "area:highway") &&
       !Says(feature, "area:highway", "footway path pedestrian steps traffic_island"))) {
    return Danger{.kind = Kind::kRoad, .severs = false};
  }
  if (Says(feature, "amenity",
           "parking parking_space motorcycle_parking fuel charging_station bus_station taxi "
           "car_wash car_rental") ||
      Says(feature, "parking", "surface lane street_side layby") ||
      Says(feature, "landuse", "garages")) {
    return Danger{.kind = Kind::kCarPark, .severs = false};
  }
  if (Says(feature, "natural", "water wetland bay strait mud") || Affirms(feature, "water") ||
      Says(feature, "landuse", "basin reservoir salt_pond aquaculture") ||
      Says(feature, "leisure", "swimming_pool marina") || Says(feature, "amenity", "fountain") ||
      Says(feature, "waterway", "riverbank dock")) {
    return Danger{Kind::kWater};
  }
  if (Says(feature, "natural", "coastline")) return Danger{Kind::kWater, 5};
  // The shore is often drawn round these, which makes them land. A closed way is one's outline.
  if (Says(feature, "man_made", "pier jetty breakwater groyne") || Affirms(feature, "floating")) {
    const bool is_area = !feature.rings.empty() || Says(feature, "area", "yes") ||
                         Says(feature, "type", "multipolygon");
    return is_area ? Danger{Kind::kWater} : Danger{Kind::kWater, 2, WidthOf(feature, 6)};
  }
  if (Says(feature, "waterway", "river canal tidal_channel rapids")) {
    return Danger{Kind::kWater, 3, WidthOf(feature, 12)};
  }
  if (Says(feature, "waterway", "stream ditch drain weir dam") ||
      Says(feature, "barrier", "ditch") || Says(feature, "leisure", "slipway")) {
    return Danger{Kind::kWater, 2, WidthOf(feature, 2)};
  }
  if (Says(feature, "landuse", "construction brownfield") ||
      Says(feature, "building", "construction")) {
    return Danger{Kind::kBuildingSite};
  }
  if (Says(feature, "natural", "cliff earth_bank")) return Danger{Kind::kOther, 4, 2};
  if (Says(feature, "landuse", "quarry landfill") || Says(feature, "power", "substation plant") ||
      Says(feature, "natural", "sinkhole glacier") ||
      Says(feature, "man_made", "wastewater_plant") || Says(feature, "golf", "driving_range") ||
      (!IsBuilding(feature) &&
       Says(feature, "sport", "shooting archery motor motocross karting")) ||
      (Affirms(feature, "hazard") && !feature.tags.contains("highway"))) {
    return Danger{Kind::kOther};
  }
  return std::nullopt;
}

std::optional<Danger> PrivacyOf(const MapFeature& feature) {
  const auto is_ground = [&feature](std::string_view key) { return feature.tags.contains(key); };
  const bool has_area = !feature.rings.empty() || is_ground("landuse") || is_ground("leisure") ||
                        is_ground("amenity");
  if (Says(feature, "landuse", "military") || Affirms(feature, "military")) {
    return Danger{Kind::kPrivate};
  }
  if ((has_area && IsClosedToWalkers(feature) && !IsBuilding(feature)) ||
      Says(feature, "garden:type", "residential private")) {
    return Danger{.kind = Kind::kPrivate, .margin_m = 1, .severs = false};
  }
  if (Says(feature, "access", "yes permissive")) return std::nullopt;
  if (Says(feature, "landuse",
           "residential industrial port depot farmyard farmland orchard vineyard allotments "
           "greenhouse_horticulture plant_nursery cemetery") ||
      Says(feature, "amenity", "school kindergarten childcare prison grave_yard") ||
      Says(feature, "leisure", "golf_course") || Says(feature, "aeroway", "aerodrome")) {
    return Danger{Kind::kPrivate, 1, {}, false, true};
  }
  if (Says(feature, "building", "house detached semidetached_house terrace bungalow farm")) {
    return kGarden;
  }
  return std::nullopt;
}

GroundUse UseOfPoint(const MapFeature& feature) {
  const bool is_closed = IsClosedToWalkers(feature) || Says(feature, "locked", "yes");
  return {.crossing = (Says(feature, "highway", "crossing") || Affirms(feature, "crossing") ||
                       Says(feature, "railway", "crossing tram_crossing")) &&
                      !ForbidsCrossing(feature) && !is_closed,
          .barrier = Affirms(feature, "barrier") && is_closed};
}

}  // namespace

bool IsBuilding(const MapFeature& feature) {
  const auto is = [&feature](std::string_view key) {
    return !TagOf(feature.tags, key).empty() && TagOf(feature.tags, key) != "no";
  };
  return is("building") || is("building:part");
}

bool IsUnderground(const MapFeature& feature) {
  const std::string_view height = TagOf(feature.tags, "height");
  return Says(feature, "location", "underground") ||
         Says(feature, "tunnel", "yes culvert flooded") ||
         Says(feature, "parking", "underground") || Says(feature, "is_underground", "true") ||
         (Says(feature, "building:levels", "0") && (height.empty() || height == "0") &&
          Affirms(feature, "building:levels:underground"));
}

GroundUse UseOf(const MapFeature& feature) {
  if (feature.rings.empty() && feature.paths.empty()) return UseOfPoint(feature);
  GroundUse use;
  if (feature.tags.contains("highway")) ReadHighway(feature, use);
  if (IsUnderground(feature)) return use;
  if (!use.danger) use.danger = DangerOf(feature);
  if (!use.danger && !use.footpath) use.danger = PrivacyOf(feature);
  // Paths go under a bridge, but a flat level cannot tell who is on it.
  if (use.danger && Affirms(feature, "bridge")) use.danger->severs = false;
  use.serves_houses =
      Says(feature, "highway", "residential living_street") || Says(feature, "service", "driveway");
  use.may_be_house = !use.danger && Says(feature, "building", "yes residential garage");
  use.barrier = Says(feature, "barrier", "fence wall hedge retaining_wall city_wall guard_rail");
  use.is_public =
      !use.danger && (use.is_public || Says(feature, "access", "yes permissive") ||
                      Says(feature, "leisure", "park common") || Says(feature, "place", "square") ||
                      Says(feature, "landuse", "village_green recreation_ground") ||
                      Says(feature, "amenity", "university college"));
  return use;
}

}  // namespace afield

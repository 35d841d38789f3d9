#include "io/levels/maps/map_level.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/levels/maps/building.h"
#include "io/levels/maps/open_ground.h"

namespace afield {
namespace {

// The ground is flat, and the Earth has curved 30 m away from it here.
constexpr double kFlatEarthReachM = 20'000;
constexpr double kHazardClearanceM = 8;

bool IsTagged(const MapFeature& feature, std::string_view key,
              std::initializer_list<std::string_view> values) {
  return std::find(values.begin(), values.end(), TagOf(feature.tags, key)) != values.end();
}

bool IsBuilding(const MapFeature& feature) {
  return !IsTagged(feature, "building", {"", "no"}) ||
         !IsTagged(feature, "building:part", {"", "no"});
}

bool IsUnderground(const MapFeature& feature) {
  return IsTagged(feature, "location", {"underground"}) || IsTagged(feature, "tunnel", {"yes"}) ||
         IsTagged(feature, "parking", {"underground"}) ||
         IsTagged(feature, "is_underground", {"true"}) ||
         (IsTagged(feature, "building:levels", {"0"}) && IsTagged(feature, "height", {"", "0"}) &&
          !IsTagged(feature, "building:levels:underground", {"", "0"}));
}

bool IsWater(const MapFeature& feature) {
  return IsTagged(feature, "natural", {"water", "wetland"}) ||
         IsTagged(feature, "landuse", {"basin", "reservoir"}) ||
         IsTagged(feature, "leisure", {"swimming_pool"});
}

bool IsDangerousLine(const MapFeature& feature) {
  return IsTagged(feature, "highway",
                  {"motorway", "motorway_link", "trunk", "trunk_link", "primary", "primary_link",
                   "secondary", "secondary_link", "tertiary"}) ||
         IsTagged(feature, "railway", {"rail", "light_rail", "tram"}) ||
         IsTagged(feature, "waterway", {"river", "canal"});
}

// The key that says what a feature is, if it has one of the usual ones.
std::string_view MainKey(const MapFeature& feature) {
  for (const std::string_view key :
       {"highway", "railway", "waterway", "barrier", "natural", "landuse", "leisure", "amenity",
        "man_made", "power", "tourism", "entrance", "boundary", "route"}) {
    if (feature.tags.contains(key)) return key;
  }
  return "";
}

Vec3 OnGround(const LocalFrame& frame, const Geodetic& place) {
  const Vec3 local_m = frame.ToLocal(place);
  return {std::round(local_m.x * 1000) / 1000, std::round(local_m.y * 1000) / 1000, 0};
}

std::vector<Vec3> OnGround(const LocalFrame& frame, const std::vector<Geodetic>& places) {
  std::vector<Vec3> points;
  points.reserve(places.size());
  for (const Geodetic& place : places) points.push_back(OnGround(frame, place));
  return points;
}

// Larger rings go first, so that a house can stand in the courtyard of another.
Region FootprintOf(const LocalFrame& frame, const MapFeature& feature) {
  std::vector<std::pair<Region, bool>> rings;
  rings.reserve(feature.rings.size());
  for (const MapRing& ring : feature.rings) {
    rings.emplace_back(Region::Inside(OnGround(frame, ring.points)), ring.is_hole);
  }
  std::stable_sort(rings.begin(), rings.end(), [](const auto& a, const auto& b) {
    return a.first.AreaM2() > b.first.AreaM2();
  });
  Region footprint;
  for (const auto& [ring, is_hole] : rings) {
    footprint = is_hole ? footprint.Without(ring) : Region::UnionOf(std::array{footprint, ring});
  }
  return footprint;
}

bool HasOutline(const MapFeature& feature) {
  return !feature.rings.empty() && !feature.rings.front().points.empty();
}

// The median, which a stray building far away does not move.
std::optional<Geodetic> MiddleOfBuildings(const std::vector<MapFeature>& features) {
  std::vector<double> lats;
  std::vector<double> lons;
  for (const MapFeature& feature : features) {
    if (!IsBuilding(feature) || !HasOutline(feature)) continue;
    const Geodetic& corner = feature.rings.front().points.front();
    lats.push_back(corner.lat_deg);
    lons.push_back(corner.lon_deg > 180 ? corner.lon_deg - 360 : corner.lon_deg);
  }
  if (lats.empty()) return std::nullopt;
  std::sort(lats.begin(), lats.end());
  std::sort(lons.begin(), lons.end());
  return Geodetic{lats[lats.size() / 2], lons[lons.size() / 2]};
}

std::optional<Building> ReadBuilding(const LocalFrame& frame, const MapFeature& feature,
                                     LevelDraft& level) {
  const auto leave_out = [&](std::string_view why) {
    level.unsupported.Add(Cat("building ", why), feature.place);
    return std::nullopt;
  };
  if (!HasOutline(feature)) {
    return leave_out(feature.defect.empty() ? "with no outline" : feature.defect);
  }
  if (IsUnderground(feature)) return leave_out("that is underground");
  if (Length(frame.ToLocal(feature.rings.front().points.front())) > kFlatEarthReachM) {
    return leave_out(Cat("more than ", kFlatEarthReachM / 1000, " km from the anchor"));
  }
  Region footprint = FootprintOf(frame, feature);
  if (footprint.empty()) return leave_out("whose outline has no area");
  if (feature.lacks_a_hole) {
    level.unsupported.Add("courtyard that is not whole in the file", feature.place);
  }
  if (!IsTagged(feature, "roof:shape", {"", "flat"})) {
    level.unsupported.Add("shape of a roof, which is made flat", feature.place);
  }
  return MakeBuilding(feature, std::move(footprint), level.changed);
}

void AddHazards(const LocalFrame& frame, const MapFeature& feature, std::vector<Region>& hazards) {
  if (IsUnderground(feature)) return;
  if (IsWater(feature)) hazards.push_back(FootprintOf(frame, feature).GrownBy(1));
  if (!IsDangerousLine(feature)) return;
  for (const std::vector<Geodetic>& path : feature.paths) {
    hazards.push_back(Region::Around(OnGround(frame, path), kHazardClearanceM));
  }
}

// Where parts fill a building's outline, they alone give its shape.
void AddGeometry(const std::vector<Building>& buildings, LevelDraft& level) {
  std::vector<std::pair<Bounds, Region>> parts;
  for (const Building& building : buildings) {
    if (building.is_part) parts.emplace_back(building.footprint.Extent(), building.footprint);
  }
  for (const Building& building : buildings) {
    Region uncovered = building.footprint;
    if (!building.is_part) {
      ++level.buildings;
      const Bounds extent = uncovered.Extent();
      for (const auto& [part_extent, part] : parts) {
        if (part_extent.Meets(extent)) uncovered = uncovered.Without(part);
      }
    }
    if (uncovered.AreaM2() > 0.05 * building.footprint.AreaM2()) {
      level.geometry.push_back(Extrude(building, level.unsupported));
    }
  }
}

absl::Status NoBuildingError(const WorldOptions& options, const std::optional<Geodetic>& middle,
                             const Remarks& unsupported) {
  if (middle && options.anchor &&
      Length(LocalFrame(*options.anchor).ToLocal(*middle)) > kFlatEarthReachM) {
    return BadInput(options.path, ": no building is within ", kFlatEarthReachM / 1000,
                    " km of --anchor. They are around ", middle->lat_deg, ",", middle->lon_deg,
                    ". Anchor the level there, or use --here to play it somewhere else.");
  }
  std::string causes;
  for (const std::string& line : unsupported.Lines()) {
    if (line.starts_with("building")) causes += Cat(" Left out: ", line, ".");
  }
  return BadInput(options.path, ": there is no building with an outline.", causes,
                  " Export an area that has buildings, with all of their nodes.");
}

}  // namespace

void AssumeAreasAreBuildings(std::vector<MapFeature>& features) {
  if (std::any_of(features.begin(), features.end(), IsBuilding)) return;
  for (MapFeature& feature : features) {
    if (HasOutline(feature) && MainKey(feature).empty()) feature.tags.emplace("building", "yes");
  }
}

absl::StatusOr<LevelDraft> MapLevel(const std::vector<MapFeature>& features,
                                    const WorldOptions& options) {
  const std::optional<Geodetic> middle = MiddleOfBuildings(features);
  const LocalFrame frame(options.anchor.value_or(middle.value_or(Geodetic{})));
  LevelDraft level{.origin = frame.origin(), .ground_m = 0.0};
  std::vector<Building> buildings;
  std::vector<Region> footprints;
  std::vector<Region> hazards;
  for (const MapFeature& feature : features) {
    if (!IsBuilding(feature)) {
      AddHazards(frame, feature, hazards);
      const std::string_view key = MainKey(feature);
      level.unsupported.Add(Cat(key.empty() ? "other" : key, " feature"), feature.place);
    } else if (std::optional<Building> building = ReadBuilding(frame, feature, level)) {
      footprints.push_back(building->footprint);
      buildings.push_back(*std::move(building));
    }
  }
  if (buildings.empty()) return NoBuildingError(options, middle, level.unsupported);
  AddGeometry(buildings, level);
  AFIELD_RETURN_IF_ERROR(StockOpenGround(footprints, hazards, options, level));
  return level;
}

}  // namespace afield

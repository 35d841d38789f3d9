#include "io/levels/scan_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/scan/room_survey.h"

namespace afield {
namespace {

using scan::Extent;
using scan::Facet;

constexpr double kUsualHeightM = 2.7;
// How much odder than another a reading must be to be refused, if it was stated and if it was not.
constexpr double kPlainlyOdder = 2;
constexpr double kSomewhatOdder = 0.5;
constexpr double kWithoutFloor = 100;

std::vector<Facet> FacetsAsRead(std::span<const GeometryChunk> chunks, Vec3 up, double scale) {
  const Quat turn = Quat::Between(up, kUp);
  std::vector<Facet> facets;
  for (GeometryChunk chunk : chunks) {
    for (Vec3& vertex : chunk.vertices_m) vertex = turn * vertex * scale;
    const std::vector<Facet> own = scan::FacetsOf(chunk);
    facets.insert(facets.end(), own.begin(), own.end());
  }
  return facets;
}

// The box that holds all but stray fragments.
Extent MainExtent(std::span<const Facet> facets) {
  constexpr double kStrayShare = 0.02;
  Extent extent;
  for (double Vec3::*axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    std::vector<std::pair<double, double>> places;
    double total = 0;
    for (const Facet& facet : facets) {
      const double area = Length(facet.AreaM2());
      for (const Vec3& corner : facet.corners_m) places.emplace_back(corner.*axis, area);
      total += 3 * area;
    }
    std::sort(places.begin(), places.end());
    double before = 0;
    for (const auto& [at, area] : places) {
      if (before <= kStrayShare * total) extent.low_m.*axis = at;
      if (before <= (1 - kStrayShare) * total) extent.high_m.*axis = at;
      before += area;
    }
  }
  return extent;
}

// Whether it has the size of a room. What the user says is larger may be a hall or a street.
absl::StatusOr<bool> CheckSize(const Extent& extent, const ScanReading& reading, const Warn& warn) {
  constexpr std::array<std::pair<std::string_view, double>, 5> kUnits = {
      {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}}};
  const Vec3 size_m = extent.high_m - extent.low_m;
  std::array sides_m = {size_m.x, size_m.y, size_m.z};
  std::sort(sides_m.begin(), sides_m.end());
  // The least side is the height, unless little but the floor was scanned.
  const double height_m = std::max(sides_m[0], sides_m[1] / 10);
  const bool plain = height_m > 20 || sides_m[2] < 0.8;
  if (!plain && height_m < 6.5) return true;

  const double height = (height_m > 1 ? height_m : sides_m[1] / 1.5) / reading.metres_per_unit;
  const auto misfit = [height](double metres) {
    return std::abs(std::log(height * metres / kUsualHeightM));
  };
  const auto& [name, metres] = *std::min_element(
      kUnits.begin(), kUnits.end(),
      [&](const auto& a, const auto& b) { return misfit(a.second) < misfit(b.second); });
  const bool suits = misfit(metres) < 1 && metres != reading.metres_per_unit;
  if (!plain && !suits) return true;
  const std::string message = Cat(
      reading.path,
      absl::StrFormat(": it is %.3g by %.3g by %.3g m", sides_m[2], sides_m[1], sides_m[0]),
      plain ? ", which no room is. " : ", which is large for a room. ",
      suits ? Cat("If the file is in ", name == "in" ? "inches" : name, ", give ",
                  reading.unit_option(name, metres))
            : Cat("Give its unit, as in ", reading.unit_option("cm", 0.01)),
      reading.unit_is_stated ? "."
                             : Cat(", or ", reading.unit_option("m", 1), " if it is in metres."));
  if (!reading.unit_is_stated || sides_m[2] < 0.8) return BadInput(message);
  warn(message);
  return false;
}

// How unlike a room a mesh is with its z up. A bare box is a room whichever way it lies, so no one
// sign can decide.
struct Oddness {
  double score = 0;
  double gravest = 0;
  std::string reason{};
  bool is_from_floor = false;

  void Add(double points, std::string_view why) {
    if (points <= 0) return;
    score += points;
    if (points > gravest) std::tie(gravest, reason) = std::pair(points, why);
  }
};

struct LevelAreas {
  double all_m2 = 0;
  Vec3 floor_m2;  // Along its normal.
  double waist_high_m2 = 0;
  double furniture_m2 = 0;  // As high as seats and tables are.
  double overhead_m2 = 0;
};

LevelAreas LevelAreasOf(std::span<const Facet> facets, double floor_m, double height_m) {
  LevelAreas areas;
  for (const Facet& facet : facets) {
    const Vec3 area_m2 = facet.AreaM2().z < 0 ? -facet.AreaM2() : facet.AreaM2();
    areas.all_m2 += Length(area_m2);
    if (area_m2.z < 0.8 * Length(area_m2)) continue;
    const double above_m = (facet.extent.low_m.z + facet.extent.high_m.z) / 2 - floor_m;
    if (std::abs(above_m) < 0.08) areas.floor_m2 += area_m2;
    if (above_m > 0.25 && above_m < 1.3) areas.waist_high_m2 += area_m2.z;
    if (above_m > 0.35 && above_m < std::min(1.15, height_m - 0.35))
      areas.furniture_m2 += area_m2.z;
    if (above_m >= 1.3 && above_m < height_m - 0.35) areas.overhead_m2 += area_m2.z;
  }
  return areas;
}

Oddness OddnessOf(std::span<const Facet> facets, bool believe_height) {
  Oddness oddness;
  scan::RoomSurvey survey;
  survey.Replace({}, facets);
  const std::optional<double> floor_m = survey.floor_m();
  if (!floor_m) {
    oddness.Add(kWithoutFloor, "it has no level floor");
    return oddness;
  }
  const auto [low_m, high_m] = MainExtent(facets);
  const double height_m = high_m.z - *floor_m;
  const LevelAreas areas = LevelAreasOf(facets, *floor_m, height_m);

  oddness.Add(4 - 80 * areas.floor_m2.z / areas.all_m2, "it has hardly any level floor");
  oddness.Add(std::min(4 * (*floor_m - low_m.z - 0.3), 3.0), "much of it is under its floor");
  // Scanners know which way gravity pulls, but not how the walls run.
  const double tilt_deg = Degrees(AngleBetween(areas.floor_m2, kUp));
  oddness.Add(std::min(tilt_deg - 0.75, 2.5),
              absl::StrFormat("its floor slopes by %.1f degrees", tilt_deg));
  if (height_m > 0) {
    const double tall = 4 * std::log(height_m / 3.3);
    oddness.Add(believe_height ? std::min(tall, 1.5) : tall,
                absl::StrFormat("it is %.1f m high", height_m));
  }
  oddness.Add(
      2.5 * areas.overhead_m2 / (areas.overhead_m2 + areas.waist_high_m2 + areas.all_m2 / 50),
      "its furniture is up in the air");
  // Seats and tables are a twentieth of a furnished room's surface, and little else is at their
  // height.
  oddness.Add(2 - std::min(50 * areas.furniture_m2 / areas.all_m2, 2.0),
              "it has no seat or table on its floor");
  // Most scanners put the origin on the floor where the player stood.
  oddness.is_from_floor =
      std::abs(*floor_m) < 0.15 && std::max({low_m.x, low_m.y, -high_m.x, -high_m.y}) < -0.3;
  if (oddness.is_from_floor) oddness.score -= 2.5;
  return oddness;
}

}  // namespace

absl::Status CheckScan(std::span<const GeometryChunk> chunks, const ScanReading& reading,
                       const Warn& warn) {
  const double scale = reading.metres_per_unit;
  const std::vector<Facet> facets = FacetsAsRead(chunks, reading.chosen.up, scale);
  AFIELD_ASSIGN_OR_RETURN(const bool is_room_sized, CheckSize(MainExtent(facets), reading, warn));
  if (!is_room_sized && reading.up_is_stated) return absl::OkStatus();

  const Oddness own = OddnessOf(facets, reading.up_is_stated);
  const UpChoice* likeliest = &reading.chosen;
  Oddness best = own;
  for (const UpChoice& other : reading.others) {
    const Oddness oddness = OddnessOf(FacetsAsRead(chunks, other.up, scale), false);
    if (oddness.score < best.score) std::tie(likeliest, best) = std::pair(&other, oddness);
  }
  const double least = best.score;
  if (least == kWithoutFloor) {
    const std::string message =
        Cat(reading.path, ": it has no level floor, with ", reading.chosen.option, " or ",
            reading.others.front().option, ". Scan the floor too, or turn the mesh upright.");
    if (!reading.up_is_stated)
      return BadInput(message, " If it is meant to have none, give ", reading.chosen.option, ".");
    warn(message);
    return absl::OkStatus();
  }
  if (own.score - least < (reading.up_is_stated ? 1 : kSomewhatOdder)) return absl::OkStatus();
  const bool plain = own.score - least >= kPlainlyOdder;
  const std::string message =
      Cat(reading.path, ": with ", reading.chosen.option, " the room ", plain ? "is" : "may be",
          " the wrong way up: ",
          best.is_from_floor && !own.is_from_floor && own.gravest <= 2 ? "its origin is on a wall"
                                                                       : own.reason,
          ". Give ", likeliest->option,
          reading.up_is_stated ? "." : Cat(", or ", reading.chosen.option, " if it is right."));
  if (plain || !reading.up_is_stated) return BadInput(message);
  warn(message);
  return absl::OkStatus();
}

ScanReading ReadingByUpAndScale(const WorldOptions& options, const MeshFrame& frame) {
  const bool y_up = options.up.value_or(frame.up) == UpAxis::kY;
  const UpChoice along_y{kLeft, "--up y"};
  const UpChoice along_z{kUp, "--up z"};
  return {.path = options.path,
          .chosen = y_up ? along_y : along_z,
          .up_is_stated = options.up.has_value(),
          .others = {y_up ? along_z : along_y},
          .metres_per_unit = options.scale_m.value_or(frame.metres_per_unit),
          .unit_is_stated = options.scale_m.has_value(),
          .unit_option = [](std::string_view /*name*/, double metres) {
            return Cat("--scale ", metres);
          }};
}

}  // namespace afield

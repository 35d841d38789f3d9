#include "core/scan/room_survey.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace afield::scan {
namespace {

constexpr double kHeightBinM = 0.01;
// No triangle counts for more, which keeps the sums from overflowing.
constexpr double kLargestFacetM2 = 1000;

// Level surface within this many bins of a height belongs to one plane.
constexpr int64_t kPlaneBins = 5;
constexpr double kLeastPlaneM2 = 0.4;
// Furniture may hide most of a floor, but a scrap under it is smaller than this share of the
// largest plane.
constexpr double kLeastPlaneShare = 0.12;
constexpr double kThickestSlabM = 0.35;
constexpr double kLowestCeilingM = 1.8;

struct LevelPlane {
  double height_m = 0;
  double area_m2 = 0;
};

// As a bed or a desk is, however much of a small room's floor it hides.
bool IsCloseUnderCeiling(const LevelPlane& plane, std::span<const LevelPlane> planes) {
  constexpr double kOverAnyDeskM = 1.3;
  constexpr double kLowRoomM = 2.2;
  return std::any_of(planes.begin(), planes.end(), [&plane](const LevelPlane& other) {
    const double above_m = other.height_m - plane.height_m;
    return above_m > kOverAnyDeskM && above_m < kLowRoomM && other.area_m2 > plane.area_m2 / 2;
  });
}

// The lowest, unless it is the underside of a slab, or a landing or pit beside a much larger one.
const LevelPlane& FloorAmong(std::span<const LevelPlane> planes) {
  const LevelPlane* floor = planes.data();
  for (const LevelPlane& plane : planes.subspan(1)) {
    const double above_m = plane.height_m - floor->height_m;
    const double times = plane.area_m2 / floor->area_m2;
    if ((above_m < kThickestSlabM && times > 0.8) ||
        (above_m < kLowestCeilingM && times > 3 && !IsCloseUnderCeiling(plane, planes))) {
      floor = &plane;
    }
  }
  return *floor;
}

// The largest, or the lower face of it if it is a slab.
std::optional<double> CeilingAmong(std::span<const LevelPlane> planes, double floor_m) {
  const LevelPlane* ceiling = nullptr;
  for (const LevelPlane& plane : planes) {
    if (plane.height_m < floor_m + kLowestCeilingM) continue;
    if (ceiling == nullptr || plane.area_m2 > 1.25 * ceiling->area_m2) ceiling = &plane;
  }
  return ceiling != nullptr ? std::optional(ceiling->height_m) : std::nullopt;
}

double Biweight(double offset, double radius) {
  const double rest = 1 - offset * offset / (radius * radius);
  return rest > 0 ? rest * rest : 0;
}

}  // namespace

void RoomSurvey::Bin::Add(int64_t signed_area_mm2, double place) {
  area_mm2 += signed_area_mm2;
  moment += signed_area_mm2 * SaturatingCast(std::round(place * 100));
}

double RoomSurvey::Bin::mean() const {
  return area_mm2 > 0 ? static_cast<double>(moment) / static_cast<double>(area_mm2) / 100 : 0;
}

void RoomSurvey::Count(const Facet& facet, int sign) {
  const auto in_mm2 = [sign](double m2) {
    return sign * SaturatingCast(std::round(std::min(m2, kLargestFacetM2) * 1e6));
  };
  const Vec3 area_m2 = facet.AreaM2();
  const double upright_m2 = Length(Horizontal(area_m2));
  if (std::abs(area_m2.z) > upright_m2) {
    const auto& [a, b, c] = facet.corners_m;
    const double place = (a.z + b.z + c.z) / 3 / kHeightBinM;
    const int64_t key = SaturatingCast(std::round(place));
    Bin& bin = level_[key];
    bin.Add(in_mm2(std::abs(area_m2.z)), place - std::round(place));
    if (bin.area_mm2 == 0) level_.erase(key);
  } else if (std::abs(area_m2.z) < upright_m2 / 2) {
    const double place = (Atan2(area_m2.y, area_m2.x) + kPi) / (kPi / 2) * kYawBins;
    upright_[static_cast<size_t>(SaturatingCast(std::round(place))) % kYawBins].Add(
        in_mm2(upright_m2), place - std::round(place));
  }
}

void RoomSurvey::Replace(std::span<const Facet> old_facets, std::span<const Facet> new_facets) {
  for (const Facet& facet : old_facets) Count(facet, -1);
  for (const Facet& facet : new_facets) Count(facet, 1);
  FindFloorAndCeiling();
  FindWallYaw();
}

void RoomSurvey::FindFloorAndCeiling() {
  struct Candidate {
    int64_t key;
    double density;
    LevelPlane plane;
  };
  std::vector<Candidate> candidates;
  double largest_m2 = 0;
  auto first = level_.begin();
  for (const auto& [key, unused] : level_) {
    while (first->first < key - kPlaneBins) ++first;
    Candidate candidate{key, 0, {}};
    double moment = 0;
    for (auto near = first; near != level_.end() && near->first <= key + kPlaneBins; ++near) {
      const double offset = static_cast<double>(near->first - key) + near->second.mean();
      const double weight = near->second.area_m2() * Biweight(offset, kPlaneBins + 1);
      candidate.plane.area_m2 += near->second.area_m2();
      candidate.density += weight;
      moment += weight * offset;
    }
    if (candidate.plane.area_m2 < kLeastPlaneM2) continue;
    candidate.plane.height_m =
        (static_cast<double>(key) + moment / candidate.density) * kHeightBinM;
    largest_m2 = std::max(largest_m2, candidate.plane.area_m2);
    candidates.push_back(candidate);
  }

  // Of those that are close together, the densest stands for all.
  std::vector<LevelPlane> planes;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const Candidate& own = candidates[i];
    bool densest = own.plane.area_m2 >= kLeastPlaneShare * largest_m2;
    for (size_t j = i - std::min<size_t>(i, kPlaneBins);
         densest && j < candidates.size() && candidates[j].key <= own.key + kPlaneBins; ++j) {
      densest = candidates[j].key < own.key - kPlaneBins || candidates[j].density <= own.density;
    }
    if (densest) planes.push_back(own.plane);
  }
  floor_m_ = ceiling_m_ = std::nullopt;
  if (planes.empty()) return;
  floor_m_ = FloorAmong(planes).height_m;
  ceiling_m_ = CeilingAmong(planes, *floor_m_);
}

// The commonest direction, found by mean shift. A wide kernel copes with the scatter of a rough
// scan's normals; where they are sharp, a narrow one then ignores furniture that stands askew.
void RoomSurvey::FindWallYaw() {
  constexpr int kWideBins = kYawBins / 6;
  constexpr int kNarrowBins = kYawBins / 24;
  constexpr int kCoarseStep = 8;
  constexpr int kShifts = 24;
  struct Pull {
    double weight = 0;
    double moment = 0;
  };
  const auto pull_at = [this](double place, int radius) {
    Pull pull;
    const int64_t middle = SaturatingCast(std::round(place));
    for (int64_t key = middle - radius; key <= middle + radius; ++key) {
      const Bin& bin = upright_[static_cast<size_t>((key % kYawBins + kYawBins) % kYawBins)];
      if (bin.area_mm2 == 0) continue;
      const double offset = static_cast<double>(key) + bin.mean() - place;
      const double weight = bin.area_m2() * Biweight(offset, radius);
      pull = {pull.weight + weight, pull.moment + weight * offset};
    }
    return pull;
  };
  const auto settled = [&](double place, int radius) {
    for (int i = 0; i < kShifts; ++i) {
      const Pull pull = pull_at(place, radius);
      if (pull.weight > 0) place += pull.moment / pull.weight;
    }
    return place;
  };
  double place = 0;
  double heaviest = 0;
  for (int key = 0; key < kYawBins; key += kCoarseStep) {
    const double weight = pull_at(key, kWideBins).weight;
    if (weight > heaviest) std::tie(place, heaviest) = std::pair(key, weight);
  }
  place = settled(place, kWideBins);
  if (pull_at(place, kNarrowBins).weight > heaviest / 2) place = settled(place, kNarrowBins);
  wall_yaw_rad_ = WrapAngle(place / kYawBins * 2 * kPi) / 4;
}

}  // namespace afield::scan

// The first thing that Room works out from a scan: where its floor and ceiling are, and which way
// its walls run.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "core/scan/triangle_index.h"

namespace afield::scan {

// Finds the floor, the ceiling and the direction of the walls from how much surface lies at each
// height and faces each way. The sums are integers, so taking a chunk out undoes putting it in.
class RoomSurvey {
 public:
  void Replace(std::span<const Facet> old_facets, std::span<const Facet> new_facets);

  std::optional<double> floor_m() const { return floor_m_; }
  std::optional<double> ceiling_m() const { return ceiling_m_; }
  double wall_yaw_rad() const { return wall_yaw_rad_; }

 private:
  static constexpr int kYawBins = 360;  // In a right angle.

  struct Bin {
    int64_t area_mm2 = 0;
    int64_t moment = 0;  // Of the area about the bin's middle, in hundredths of a bin.

    // `place` is in bins, from this one's middle.
    void Add(int64_t signed_area_mm2, double place);
    double area_m2() const { return static_cast<double>(area_mm2) / 1e6; }
    double mean() const;
  };

  void Count(const Facet& facet, int sign);
  void FindFloorAndCeiling();
  void FindWallYaw();

  std::map<int64_t, Bin> level_;  // By centimetre of height.
  std::array<Bin, kYawBins> upright_{};

  std::optional<double> floor_m_;
  std::optional<double> ceiling_m_;
  double wall_yaw_rad_ = 0;
};

}  // namespace afield::scan

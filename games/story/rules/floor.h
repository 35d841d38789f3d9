// Where a person can stand, and the way from one place to another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "afield/level.h"

namespace afield::story {

// Somebody to walk round.
struct Bystander {
  Vec3 feet_m{};
  double clearance_m = 0;

  // Whether a straight walk goes nearer than the clearance. Walking away is always allowed.
  bool Bars(Vec3 from_m, Vec3 to_m) const;
};

// Anywhere within `reach_m` of a point, seen from above.
struct Destination {
  Vec3 point_m{};
  double reach_m = 0;
  std::function<bool(Vec3 feet_m)> accepts{};  // A further test, if there is one.

  bool ReachedAt(Vec3 feet_m) const {
    return Length(Horizontal(feet_m - point_m)) <= reach_m && (!accepts || accepts(feet_m));
  }
};

// One flat floor, as a grid whose cells are free if a body at their centre meets no geometry.
class Floor {
 public:
  static constexpr double kCellM = 0.1;
  static constexpr double kBodyRadiusM = 0.28;
  // The most that the points may be apart, in x or in y.
  static constexpr double kWidestM = 40;

  Floor() = default;
  // Covers the points and the ground around them. Missing if they are too far apart, or the
  // geometry among them is too intricate.
  static std::optional<Floor> Around(std::span<const Vec3> points_m, double height_m,
                                     const Level& level);

  // With only those cells free that can be walked to from one of the points.
  Floor ReachedFrom(std::span<const Vec3> starts_m) const;

  bool IsFree(Vec3 feet_m) const;
  bool IsFreeWithin(Vec3 point_m, double reach_m) const;
  bool IsClear(Vec3 from_m, Vec3 to_m, std::span<const Bystander> bystanders = {}) const;
  // The corners of a short way, the last one first. Missing if there is no way.
  std::optional<std::vector<Vec3>> Route(Vec3 from_m, const Destination& destination,
                                         std::span<const Bystander> bystanders = {}) const;

 private:
  std::optional<size_t> CellAt(Vec3 point_m) const;
  Vec3 CentreOf(size_t cell) const;
  // Returns the number of cells that it looked at.
  size_t Block(std::span<const Vec3> polygon_m);
  std::vector<Vec3> Straightened(Vec3 from_m, std::vector<Vec3> way_m,
                                 std::span<const Bystander> bystanders) const;

  Vec3 corner_m_;
  size_t columns_ = 0;
  size_t rows_ = 0;
  std::vector<uint8_t> blocked_;
};

}  // namespace afield::story

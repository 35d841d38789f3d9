// The spatial index of a scanned room, under every other file of this folder.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "afield/level.h"

namespace afield::scan {

struct Extent {
  Vec3 low_m;
  Vec3 high_m;

  static Extent Around(Vec3 point_m) { return {point_m, point_m}; }
  void Add(Vec3 p) {
    low_m = {std::min(low_m.x, p.x), std::min(low_m.y, p.y), std::min(low_m.z, p.z)};
    high_m = {std::max(high_m.x, p.x), std::max(high_m.y, p.y), std::max(high_m.z, p.z)};
  }
  bool Meets(const Extent& other) const {
    return low_m.x <= other.high_m.x && other.low_m.x <= high_m.x && low_m.y <= other.high_m.y &&
           other.low_m.y <= high_m.y && low_m.z <= other.high_m.z && other.low_m.z <= high_m.z;
  }
};

struct Facet {
  std::array<Vec3, 3> corners_m;
  Extent extent;

  // Along the normal, and as long as the area.
  Vec3 AreaM2() const {
    return Cross(corners_m[1] - corners_m[0], corners_m[2] - corners_m[0]) / 2;
  }
};

// Leaves out the triangles that name no vertex, or one that is not finite or is absurdly far off.
// Each has its corners in one order, however it was wound.
std::vector<Facet> FacetsOf(const GeometryChunk& chunk);

// Finds triangles by place. They are filed in upright columns, so that a chunk can be taken out or
// put in without touching the rest. The order in which they are visited depends on what has come
// and gone, so no result may.
class TriangleIndex {
 public:
  static constexpr double kColumnM = 0.25;

  std::span<const Facet> ChunkNumbered(int number) const;
  void Replace(int number, std::vector<Facet> facets);

  // Visits each triangle whose extent meets the box, once.
  template <typename Visitor>
  void ForEachIn(const Extent& box, Visitor visit) const {
    ForEachIn(
        box, [](const Extent& /*extent*/) { return true; }, visit);
  }
  // The same, but it may pass over those within an extent that `is_wanted` refuses.
  template <typename IsWanted, typename Visitor>
  void ForEachIn(const Extent& box, IsWanted is_wanted, Visitor visit) const {
    const ColumnRange range = ColumnsUnder(box);
    for (int64_t y = range.y_first; y <= range.y_last; ++y) {
      for (int64_t x = range.x_first; x <= range.x_last; ++x) {
        const auto column = columns_.find(KeyOf(x, y));
        if (column == columns_.end()) continue;
        // One that is in several of these columns is visited in the first.
        const auto visit_if_first = [&](const Entry& entry) {
          if ((entry.first_in_x || x == range.x_first) &&
              (entry.first_in_y || y == range.y_first) && entry.facet->extent.Meets(box)) {
            visit(*entry.facet);
          }
        };
        for (const Bundle& bundle : column->second) {
          if (!bundle.extent.Meets(box) || !is_wanted(bundle.extent)) continue;
          std::for_each(bundle.entries.begin(), bundle.entries.end(), visit_if_first);
        }
      }
    }
    for (const auto& [number, facets] : unfiled_) {
      for (const Facet* facet : facets) {
        if (facet->extent.Meets(box)) visit(*facet);
      }
    }
  }

  // How far along the unit `direction` the first triangle is, if within `length_m`.
  std::optional<double> FirstAlong(Vec3 from_m, Vec3 direction, double length_m) const;
  // Of the columns that hold anything between the two heights, in no order.
  std::vector<Extent> ColumnsBetween(double low_m, double high_m) const;

 private:
  struct Entry {
    uint64_t column;
    const Facet* facet;
    bool first_in_x;
    bool first_in_y;
  };
  // A few of one chunk's triangles in one column, at much the same height.
  struct Bundle {
    Extent extent;
    std::span<const Entry> entries;
    int chunk;
  };
  struct ColumnRange {
    int64_t x_first;
    int64_t x_last;
    int64_t y_first;
    int64_t y_last;
  };
  struct Filed {
    std::vector<Facet> facets;
    std::vector<Entry> entries;  // By column, then height.
  };

  static ColumnRange ColumnsUnder(const Extent& box);
  static uint64_t KeyOf(int64_t x, int64_t y) {
    return uint64_t{static_cast<uint32_t>(x)} << 32 | static_cast<uint32_t>(y);
  }
  void Remove(int number);
  void AddBundles(int number, std::span<const Entry> entries);

  std::map<int, Filed> chunks_;
  std::unordered_map<uint64_t, std::vector<Bundle>> columns_;
  // Those that would fill too many columns. They block tiles, but list no cells.
  std::map<int, std::vector<const Facet*>> unfiled_;
};

}  // namespace afield::scan

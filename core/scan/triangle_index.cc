#include "core/scan/triangle_index.h"

#include <tuple>
#include <utility>

namespace afield::scan {
namespace {

constexpr double kFurthestM = 1e6;
// A chunk may have this many entries: enough for a hall that is a few triangles.
constexpr int64_t kEntriesPerChunk = 100'000;
constexpr int64_t kEntriesPerTriangle = 16;
constexpr size_t kMostInBundle = 24;

// Möller and Trumbore's method, with the edges counted in.
std::optional<double> DistanceTo(const Facet& facet, Vec3 from_m, Vec3 direction) {
  constexpr double kEdge = 1e-9;
  const Vec3 side = facet.corners_m[1] - facet.corners_m[0];
  const Vec3 other = facet.corners_m[2] - facet.corners_m[0];
  const Vec3 across = Cross(direction, other);
  const double determinant = Dot(side, across);
  if (std::abs(determinant) < 1e-14) return std::nullopt;
  const Vec3 offset = from_m - facet.corners_m[0];
  const Vec3 lift = Cross(offset, side);
  const double u = Dot(offset, across) / determinant;
  const double v = Dot(direction, lift) / determinant;
  if (u < -kEdge || v < -kEdge || u + v > 1 + kEdge) return std::nullopt;
  return Dot(other, lift) / determinant;
}

}  // namespace

std::vector<Facet> FacetsOf(const GeometryChunk& chunk) {
  const auto is_sound = [&chunk](uint32_t index) {
    return index < chunk.vertices_m.size() && Length(chunk.vertices_m[index]) < kFurthestM;
  };
  const auto order = [](Vec3& a, Vec3& b) {
    if (std::tie(b.x, b.y, b.z) < std::tie(a.x, a.y, a.z)) std::swap(a, b);
  };
  std::vector<Facet> facets;
  facets.reserve(chunk.triangles.size() / 3);
  for (size_t i = 0; i + 2 < chunk.triangles.size(); i += 3) {
    const std::span indices(&chunk.triangles[i], 3);
    if (!std::all_of(indices.begin(), indices.end(), is_sound)) continue;
    Vec3 a = chunk.vertices_m[indices[0]];
    Vec3 b = chunk.vertices_m[indices[1]];
    Vec3 c = chunk.vertices_m[indices[2]];
    order(a, b);
    order(b, c);
    order(a, b);
    Extent extent = Extent::Around(a);
    extent.Add(b);
    extent.Add(c);
    facets.push_back({{a, b, c}, extent});
  }
  return facets;
}

TriangleIndex::ColumnRange TriangleIndex::ColumnsUnder(const Extent& box) {
  const auto column = [](double at_m) {
    return SaturatingCast(std::floor(std::clamp(at_m, -kFurthestM, kFurthestM) / kColumnM));
  };
  return {column(box.low_m.x), column(box.high_m.x), column(box.low_m.y), column(box.high_m.y)};
}

std::span<const Facet> TriangleIndex::ChunkNumbered(int number) const {
  const auto found = chunks_.find(number);
  return found == chunks_.end() ? std::span<const Facet>() : found->second.facets;
}

void TriangleIndex::Remove(int number) {
  const auto found = chunks_.find(number);
  if (found == chunks_.end()) return;
  std::optional<uint64_t> done;
  for (const Entry& entry : found->second.entries) {
    if (std::exchange(done, entry.column) == entry.column) continue;
    std::vector<Bundle>& column = columns_[entry.column];
    std::erase_if(column, [number](const Bundle& bundle) { return bundle.chunk == number; });
    if (column.empty()) columns_.erase(entry.column);
  }
  unfiled_.erase(number);
  chunks_.erase(found);
}

void TriangleIndex::Replace(int number, std::vector<Facet> facets) {
  Remove(number);
  if (facets.empty()) return;
  Filed& filed = chunks_[number];
  filed.facets = std::move(facets);
  const auto count = [](const ColumnRange& range) {
    return (range.x_last - range.x_first + 1) * (range.y_last - range.y_first + 1);
  };
  const auto entries_with = [&](int64_t most_each) {
    int64_t entries = 0;
    for (const Facet& facet : filed.facets) {
      const int64_t columns = count(ColumnsUnder(facet.extent));
      if (columns <= most_each) entries += columns;
    }
    return entries;
  };
  const int64_t budget = kEntriesPerChunk + kEntriesPerTriangle * std::ssize(filed.facets);
  int64_t most_each = kEntriesPerChunk;
  while (entries_with(most_each) > budget) most_each /= 2;

  for (const Facet& facet : filed.facets) {
    const ColumnRange range = ColumnsUnder(facet.extent);
    if (count(range) > most_each) {
      unfiled_[number].push_back(&facet);
      continue;
    }
    for (int64_t y = range.y_first; y <= range.y_last; ++y) {
      for (int64_t x = range.x_first; x <= range.x_last; ++x) {
        filed.entries.push_back({KeyOf(x, y), &facet, x == range.x_first, y == range.y_first});
      }
    }
  }
  std::sort(filed.entries.begin(), filed.entries.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.column, a.facet->extent.low_m.z) <
           std::tie(b.column, b.facet->extent.low_m.z);
  });
  AddBundles(number, filed.entries);
}

void TriangleIndex::AddBundles(int number, std::span<const Entry> entries) {
  while (!entries.empty()) {
    const Entry& first = entries.front();
    Extent extent = first.facet->extent;
    size_t count = 1;
    for (; count < std::min(entries.size(), kMostInBundle); ++count) {
      const Extent& next = entries[count].facet->extent;
      if (entries[count].column != first.column || next.low_m.z > extent.high_m.z + kColumnM) break;
      extent.Add(next.low_m);
      extent.Add(next.high_m);
    }
    columns_[first.column].push_back({extent, entries.first(count), number});
    entries = entries.subspan(count);
  }
}

std::optional<double> TriangleIndex::FirstAlong(Vec3 from_m, Vec3 direction,
                                                double length_m) const {
  Extent box = Extent::Around(from_m);
  box.Add(from_m + direction * length_m);
  std::optional<double> nearest_m;
  ForEachIn(box, [&](const Facet& facet) {
    const std::optional<double> distance_m = DistanceTo(facet, from_m, direction);
    if (distance_m && *distance_m >= 0 && *distance_m <= nearest_m.value_or(length_m)) {
      nearest_m = distance_m;
    }
  });
  return nearest_m;
}

std::vector<Extent> TriangleIndex::ColumnsBetween(double low_m, double high_m) const {
  const auto is_between = [&](const Entry& entry) {
    return entry.facet->extent.low_m.z <= high_m && entry.facet->extent.high_m.z >= low_m;
  };
  const auto has_any = [&](const Bundle& bundle) {
    return bundle.extent.low_m.z <= high_m && bundle.extent.high_m.z >= low_m &&
           std::any_of(bundle.entries.begin(), bundle.entries.end(), is_between);
  };
  std::vector<Extent> found;
  for (const auto& [key, bundles] : columns_) {
    if (std::none_of(bundles.begin(), bundles.end(), has_any)) continue;
    const double x_m = static_cast<int32_t>(key >> 32) * kColumnM;
    const double y_m = static_cast<int32_t>(key & 0xffff'ffff) * kColumnM;
    found.push_back({{x_m, y_m, low_m}, {x_m + kColumnM, y_m + kColumnM, high_m}});
  }
  return found;
}

}  // namespace afield::scan

// A table of measured points, as typed or saved from a spreadsheet. docs/rigs.md describes
// it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/math.h"
#include "afield/time.h"

namespace afield {

inline constexpr size_t kMaxTablePoints = 10'000;
inline constexpr uint64_t kMaxPointTableBytes = 4 << 20;

// Every point of a table has the same fields.
struct MeasuredPoint {
  int64_t line = 0;
  Vec3 room_m{};
  std::optional<Vec3> tracker{};  // What the tracker reported there, in its own units.
  std::optional<Time> time{};     // When, in a trace, it was touched or aimed at.
};

struct PointTable {
  std::string path{};
  std::vector<MeasuredPoint> points{};  // At least one.
};

absl::StatusOr<PointTable> ParsePointTable(std::string_view bytes, const std::string& path);

}  // namespace afield

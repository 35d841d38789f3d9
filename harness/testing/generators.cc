#include "afield/testing/generators.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "afield/text.h"
#include "harness/testing/shrinking_rows.h"
#include "io/base/json.h"

namespace afield {
namespace {

constexpr int kMostLegs = 10;
constexpr int kMostThings = 10;

enum LegColumn : size_t { kLegKind = kPoseColumns, kLegDawdleTenths, kLegTracking };
constexpr int64_t kPauseKind = 4;
constexpr int64_t kUntracked = 3;

std::vector<PathLeg> PathOfRows(const std::vector<NumberRow>& rows, double max_speed_mps) {
  std::vector<PathLeg> path = {{PoseInRow(rows[0])}};
  for (const NumberRow& row : std::span(rows).subspan(1)) {
    const Pose from = path.back().to;
    const Pose to = row[kLegKind] == kPauseKind ? from : PoseInRow(row);
    const double least_ms = Distance(from.position_m, to.position_m) / max_speed_mps * 1000;
    const auto dawdle_ms = static_cast<double>(row[kLegDawdleTenths] * 100);
    // Half of the moves are at full speed, where things go wrong most.
    const double takes_ms = std::ceil(least_ms) + (row[kLegKind] < 2 ? 0 : dawdle_ms);
    path.push_back({to, Milliseconds(takes_ms), row[kLegTracking] != kUntracked});
  }
  return path;
}

enum ThingColumn : size_t { kThingKind = kPoseColumns, kThingX, kThingY, kThingZ };

// From 1 cm to 10 m, with as many small as large.
double SideM(int64_t step) {
  return static_cast<double>(std::max<int64_t>(step * step * step / 1000, 1)) / 100;
}

std::string LevelOfRows(const std::vector<NumberRow>& rows, const AnyLevelOptions& options) {
  Value level = Value::Object{};
  std::map<std::string, int> counts;
  for (const NumberRow& row : rows) {
    const auto kind = static_cast<size_t>(row[kThingKind]);
    Vec3 position_m = PoseInRow(row).position_m;
    Value thing;
    const bool is_entity = kind < options.entity_classes.size();
    if (is_entity) {
      const std::string& entity_class = options.entity_classes[kind];
      thing["class"] = entity_class;
      thing["name"] = Cat(entity_class, ++counts[entity_class]);
      position_m.z = options.area.min_m.z;
    } else {
      thing["box_m"] = Vec3{SideM(row[kThingX]), SideM(row[kThingY]), SideM(row[kThingZ])};
    }
    thing["position_m"] = position_m;
    if (row[kYawColumn] != 0) thing["yaw_deg"] = row[kYawColumn];
    level[is_entity ? "entities" : "geometry"].Append(std::move(thing));
  }
  return ToJson(level);
}

}  // namespace

rc::Gen<Pose> AnyPose(const TestArea& area) {
  return rc::gen::map(ShrinkingRows(PoseColumnsAnd(area), 1, 1),
                      [](const std::vector<NumberRow>& rows) { return PoseInRow(rows[0]); });
}

rc::Gen<Vec3> AnyPoint(const TestArea& area) {
  return rc::gen::map(AnyPose(area), [](const Pose& pose) { return pose.position_m; });
}

rc::Gen<std::vector<PathLeg>> AnyPath(const AnyPathOptions& options) {
  if (!(options.max_speed_mps > 0)) {
    throw std::invalid_argument("AnyPath needs a max_speed_mps above 0.");
  }
  const std::vector<NumberColumn> columns = PoseColumnsAnd(
      options.area, {{0, kPauseKind}, {0, 30}, {0, options.dropouts ? kUntracked : 0}});
  return rc::gen::map(ShrinkingRows(columns, 1, 1 + kMostLegs),
                      [options](const std::vector<NumberRow>& rows) {
                        return PathOfRows(rows, options.max_speed_mps);
                      });
}

rc::Gen<std::string> AnyLevel(const AnyLevelOptions& options) {
  const int64_t kinds = std::ssize(options.entity_classes) + (options.geometry ? 1 : 0);
  if (kinds == 0) throw std::invalid_argument("AnyLevel needs entity_classes or geometry.");
  constexpr NumberColumn kSide{10, 100};
  const std::vector<NumberColumn> columns =
      PoseColumnsAnd(options.area, {{0, kinds - 1}, kSide, kSide, kSide});
  return rc::gen::map(
      ShrinkingRows(columns, 0, kMostThings),
      [options](const std::vector<NumberRow>& rows) { return LevelOfRows(rows, options); });
}

std::ostream& operator<<(std::ostream& out, const PathLeg& leg) {
  return out << (leg.tracked ? "to " : "untracked to ") << leg.to << " in " << leg.takes;
}

}  // namespace afield

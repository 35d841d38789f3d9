#include <algorithm>
#include <array>
#include <cmath>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/stream_pattern.h"
#include "harness/calibrate/calibration.h"
#include "harness/calibrate/similarity.h"

namespace afield {
namespace {

// Points this much thinner than they are long count as a line or a plane.
constexpr double kLeastThickness = 0.02;
constexpr double kLeastSpreadM = 0.02;

struct LengthUnit {
  std::string_view name;
  double metres;
};
constexpr std::array<LengthUnit, 4> kLengthUnits{
    {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}}};

struct PointPairs {
  std::vector<Vec3> tracker;
  std::vector<Vec3> room_m;
  std::vector<Residual> residuals;  // Only where each pair came from.
  std::string stream = "*";         // That made the readings.
};

struct TrackerFit {
  std::string_view axes = "enu";
  Similarity room_from_tracker;  // From directions in those axes.
  std::vector<Residual> residuals;
  double rms_m = 0;
};

absl::StatusOr<PointPairs> PairsOf(const CalibrationInputs& inputs, const PointTable& table) {
  PointPairs pairs;
  for (const MeasuredPoint& point : table.points) {
    pairs.room_m.push_back(point.room_m);
    pairs.residuals.push_back({point.line});
    if (point.tracker) pairs.tracker.push_back(*point.tracker);
  }
  if (pairs.tracker.empty() == !inputs.take) {
    return BadInput(table.path,
                    inputs.take ? ": it has the tracker's readings already. Leave out the trace."
                                : ": it has only the room's points. Add the columns tracker_x, "
                                  "tracker_y and tracker_z, or give a trace of touching them.");
  }
  if (!inputs.take) return pairs;
  const Take& take = *inputs.take;
  AFIELD_ASSIGN_OR_RETURN(const TakenStream stream,
                          take.StreamFor(Take::Half::kPosition, inputs.role, "gun"));
  AFIELD_ASSIGN_OR_RETURN(const std::vector<Time> times, take.TimesOf(table));
  pairs.stream = stream.name;
  for (const std::optional<Vec3>& position : take.RawPositionsAt(stream.id, times)) {
    const Time time = times[pairs.tracker.size()];
    if (!position) {
      return BadInput(take.path(), ": ", stream.name, " is silent at ", time.seconds(),
                      " s. Leave that point out, or record it again.");
    }
    pairs.residuals[pairs.tracker.size()].time = time;
    pairs.tracker.push_back(*position);
  }
  return pairs;
}

absl::Status CheckSpread(const PointPairs& pairs, const std::string& path) {
  constexpr std::string_view kRemedy =
      " Measure four or more points, far apart and not all at one height.";
  if (pairs.room_m.size() < 3) {
    return BadInput(path, ": it takes three points to fix a tracker, and there are ",
                    pairs.room_m.size(), ".", kRemedy);
  }
  for (const bool of_room : {true, false}) {
    const std::array<double, 3> spread = SpreadOf(of_room ? pairs.room_m : pairs.tracker);
    const std::string_view which = of_room ? "the room's points" : "the tracker's readings";
    // The tracker's unit may be anything.
    if (spread[0] < (of_room ? kLeastSpreadM : 1e-6)) {
      return BadInput(path, ": ", which, " are all in one place.", kRemedy);
    }
    if (spread[1] < kLeastThickness * spread[0]) {
      return BadInput(path, ": ", which, " are on one line, so the turn about it is unknown.",
                      kRemedy);
    }
  }
  return absl::OkStatus();
}

TrackerFit FitWithAxes(const PointPairs& pairs, std::string_view axes) {
  const DeviceFrame frame(axes, "flu", 1);
  std::vector<Vec3> points = pairs.tracker;
  for (Vec3& point : points) point = frame.Direction(point);
  TrackerFit fit{axes, FitSimilarity(points, pairs.room_m), pairs.residuals};
  for (size_t i = 0; i < points.size(); ++i) {
    const double miss_m = Distance(fit.room_from_tracker(points[i]), pairs.room_m[i]);
    fit.residuals[i].size = miss_m;
    fit.rms_m += miss_m * miss_m / static_cast<double>(points.size());
  }
  fit.rms_m = std::sqrt(fit.rms_m);
  return fit;
}

// All three fit alike. The one that needs the least tilt says which way the tracker takes to be up.
TrackerFit FitRightHanded(const PointPairs& pairs) {
  const auto uprightness = [](const TrackerFit& fit) {
    return (fit.room_from_tracker.pose.orientation * kUp).z;
  };
  TrackerFit best = FitWithAxes(pairs, "enu");
  for (const std::string_view axes : {"ned", "opengl"}) {
    TrackerFit fit = FitWithAxes(pairs, axes);
    if (uprightness(fit) > std::max(uprightness(best), 0.7)) best = std::move(fit);
  }
  return best;
}

absl::StatusOr<TrackerFit> FitEitherHand(const PointPairs& pairs, std::optional<bool> left_handed,
                                         const std::string& path) {
  const TrackerFit right = FitRightHanded(pairs);
  const TrackerFit left = FitWithAxes(pairs, "unity");
  if (left_handed) return *left_handed ? left : right;
  const std::array<double, 3> spread = SpreadOf(pairs.room_m);
  const auto [better_m, worse_m] = std::minmax(right.rms_m, left.rms_m);
  // In a mirror, points miss by twice their distance from their plane. Less is only noise, unless
  // the points fit so badly that the residuals are what the user needs to see.
  const bool is_flat = spread[2] < kLeastThickness * spread[0];
  if (is_flat || (worse_m < 2 * better_m && spread[2] < 0.1 * spread[0])) {
    return BadInput(path, ": the points are in one plane, or too near one, so a mirrored tracker ",
                    "fits them as well. Add a point well off that plane, or give --handedness.");
  }
  return left.rms_m < right.rms_m ? left : right;
}

// The sensor is taken to call the same axis up as its tracker does.
std::string_view UsualBodyAxes(const TrackerFit& fit) {
  if (fit.axes != "unity") return {};
  const Vec3 own_z = DeviceFrame(fit.axes, "flu", 1).Direction(kUp);
  const double rise = (fit.room_from_tracker.pose.orientation * own_z).z;
  if (std::abs(rise) < 0.7) return {};
  return rise > 0 ? "flu" : "frd";
}

LengthUnit UnitNear(double metres) {
  for (const LengthUnit& unit : kLengthUnits) {
    if (std::abs(metres / unit.metres - 1) < 0.25) return unit;
  }
  return metres < 0.001 ? kLengthUnits[2] : kLengthUnits[0];
}

// With no --stream, the entries that already say how this tracker's axes lie, or else the default.
std::vector<std::string> EntriesOfTracker(const Value& rig, const std::string& measured) {
  std::vector<std::string> names;
  const ValueReader root(rig, "rig");
  for (const auto& [name, entry] : root["streams"].Members()) {
    const bool places = entry["axes"].present() || entry["origin"].present() ||
                        entry["units"].present() || entry["scale"].present();
    if (places && (measured == "*" || MatchesStream(name, measured))) names.push_back(name);
  }
  return names.empty() ? std::vector<std::string>{"*"} : names;
}

}  // namespace

absl::StatusOr<Calibration> CalibrateTracker(const CalibrationInputs& inputs, const Warn& warn) {
  if (!inputs.table) {
    return BadInput("a tracker is calibrated from a table of points. Give one, as in: ",
                    "calibrate tracker points.csv -o rig.json");
  }
  const std::string& path = inputs.table->path;
  AFIELD_ASSIGN_OR_RETURN(const PointPairs pairs, PairsOf(inputs, *inputs.table));
  AFIELD_RETURN_IF_ERROR(CheckSpread(pairs, path));
  AFIELD_ASSIGN_OR_RETURN(TrackerFit fit, FitEitherHand(pairs, inputs.left_handed, path));
  const auto& [metres_per_unit, origin] = fit.room_from_tracker;
  const LengthUnit unit = UnitNear(metres_per_unit);
  const double scale = RoundedTo(metres_per_unit / unit.metres, 9);
  if (!(scale >= 1e-3 && scale <= 1e3) || !(Length(origin.position_m) < 1e7)) {
    return BadInput(path, ": one of the tracker's units would be ", metres_per_unit,
                    " m, and its origin ", Length(origin.position_m),
                    " m away. Check that the columns are the right way round.");
  }
  if (std::abs(scale - 1) > 0.03) {
    warn(Cat(path, ": one of the tracker's units is ", metres_per_unit,
             " m, which is no usual unit. Check that the room's points are in metres."));
  }

  Calibration result{.streams = inputs.streams, .residuals = std::move(fit.residuals)};
  if (result.streams.empty()) result.streams = EntriesOfTracker(inputs.rig, pairs.stream);
  const std::string_view axes = fit.axes;
  const std::string_view handedness = fit.axes == "unity" ? "left" : "right";
  const Value::Object keys{
      {"units", unit.name}, {"scale", scale}, {"axes", axes}, {"origin", PlacementValue(origin)}};
  result.rig = WithStreamKeys(inputs.rig, result.streams, keys);
  const std::string_view body_axes = UsualBodyAxes(fit);
  for (const std::string& name : result.streams) {
    if (!body_axes.empty() && inputs.sensors.ForStream(name).body_axes.empty()) {
      result.rig["streams"][name]["body_axes"] = body_axes;
    }
  }
  result.findings = keys;
  result.findings["handedness"] = handedness;
  const auto [x, y, z] = origin.position_m;
  result.account = {Cat("The tracker is ", handedness, "-handed, with axes ", axes, ", in ",
                        unit.name, " times ", RoundedTo(scale, 5), "."),
                    Cat("Its origin is at (", RoundedTo(x, 3), ", ", RoundedTo(y, 3), ", ",
                        RoundedTo(z, 3), ") m, with ", DescribeTurn(origin.orientation), ".")};
  return result;
}

}  // namespace afield

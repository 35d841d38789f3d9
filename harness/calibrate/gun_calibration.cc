#include <cmath>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/calibrate/calibration.h"

namespace afield {
namespace {

constexpr size_t kLeastAims = 3;
// Any nearer, and a centimetre's doubt about the muzzle is over half a degree.
constexpr double kNearestTargetM = 1;

struct SightedAim {
  Pose room_from_gun;  // By the old rig.
  Vec3 target_m;
  Residual residual;
};

absl::StatusOr<std::vector<SightedAim>> AimsOf(const Take& take, const TakenStream& stream,
                                               PointTable table) {
  if (table.points.size() == 1 && !table.points[0].time) {
    const MeasuredPoint only = table.points[0];
    table.points.assign(std::max<size_t>(take.marks().size(), 1), only);
  }
  AFIELD_ASSIGN_OR_RETURN(const std::vector<Time> times, take.TimesOf(table));
  if (times.size() < kLeastAims) {
    return BadInput(take.path(), ": it takes ", kLeastAims, " aims to check one another, and ",
                    "there are ", times.size(), ". Aim and press again, from other places.");
  }
  const std::vector<TrackedPose> poses = take.PosesAt(stream, times);
  std::vector<SightedAim> aims;
  for (size_t i = 0; i < times.size(); ++i) {
    const MeasuredPoint& point = table.points[i];
    if (!poses[i].tracked() || !poses[i].has_orientation) {
      return BadInput(take.path(), ": ", stream.role.ToString(), " is not tracked at ",
                      times[i].seconds(), " s. Leave that aim out, or record it again.");
    }
    if (Distance(poses[i].world_from_body.position_m, point.room_m) < kNearestTargetM) {
      return BadInput(table.path, ":", point.line, ": at ", times[i].seconds(),
                      " s the target is within ", kNearestTargetM,
                      " m, which is too near to show a direction. Stand further back.");
    }
    aims.push_back({poses[i].world_from_body, point.room_m, {point.line, times[i]}});
  }
  return aims;
}

// The direction of a target in the gun's old axes, if its true ones are `old_from_true` of those.
// `lever_m` leads from the muzzle to the sensor, and so turns with them.
Vec3 LineOfSight(const SightedAim& aim, const Quat& old_from_true, Vec3 lever_m) {
  const Vec3 muzzle_m = lever_m - old_from_true * lever_m;
  return Normalized(Inverse(aim.room_from_gun) * aim.target_m - muzzle_m);
}

// Forward is the mean line of sight. Aiming cannot show a roll, so the gun is taken to be upright.
Quat TrueAxesOf(std::span<const SightedAim> aims, Vec3 lever_m) {
  constexpr int kRounds = 20;
  Quat old_from_true;
  for (int round = 0; round < kRounds; ++round) {
    Vec3 forward;
    Vec3 up;
    for (const SightedAim& aim : aims) {
      forward += LineOfSight(aim, old_from_true, lever_m);
      up += Inverse(aim.room_from_gun.orientation) * kUp;
    }
    const Quat facing = Quat::Facing(forward);
    const Vec3 up_seen = Inverse(facing) * up;
    old_from_true = facing * Quat::FromAxisAngle(kForward, Atan2(-up_seen.y, up_seen.z));
  }
  return old_from_true;
}

}  // namespace

absl::StatusOr<Calibration> CalibrateGun(const CalibrationInputs& inputs) {
  if (!inputs.table || !inputs.take || inputs.table->points[0].tracker) {
    return BadInput("a gun is calibrated from a table of targets, with x_m, y_m and z_m, and a ",
                    "trace of aiming at them, as in: calibrate gun targets.csv aims.mcap -o ",
                    "rig.json");
  }
  AFIELD_ASSIGN_OR_RETURN(const TakenStream stream,
                          inputs.take->StreamFor(Take::Half::kOrientation, inputs.role, "gun"));
  AFIELD_ASSIGN_OR_RETURN(const std::vector<SightedAim> aims,
                          AimsOf(*inputs.take, stream, *inputs.table));
  Pose mount = inputs.sensors.ForStream(stream.name).body_from_sensor;
  const Vec3 lever_m = stream.has_positions ? mount.position_m : Vec3{};
  const Quat old_from_true = TrueAxesOf(aims, lever_m);
  mount.orientation = Normalized(Inverse(old_from_true) * mount.orientation);

  Calibration result{.streams = inputs.streams};
  if (result.streams.empty()) result.streams = {stream.name};
  const Vec3 bore = old_from_true * kForward;
  for (const SightedAim& aim : aims) {
    result.residuals.emplace_back(aim.residual).size =
        Degrees(AngleBetween(bore, LineOfSight(aim, old_from_true, lever_m)));
  }
  const double correction_deg = RoundedTo(Degrees(AngleBetween(bore, kForward)), 2);
  const Value::Object keys{{"mount", PlacementValue(mount)}};
  result.rig = WithStreamKeys(inputs.rig, result.streams, keys);
  result.findings = keys;
  result.findings["correction_deg"] = correction_deg;
  result.account = {Cat(stream.role.ToString(), " was aiming ", correction_deg, " degrees off."),
                    Cat("Its sensor is mounted at ", DescribeTurn(mount.orientation), ".")};
  return result;
}

}  // namespace afield

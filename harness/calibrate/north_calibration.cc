#include <algorithm>
#include <cmath>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/calibrate/calibration.h"

namespace afield {
namespace {

constexpr double kLeastWalkMps = 0.7;
constexpr size_t kLeastWalkingSeconds = 10;
// A walker whose head is further than this from the usual is looking about.
constexpr double kGlanceRad = Radians(30);
constexpr double kSteepestSightRad = Radians(60);

// What must be added to the tracked yaw.
struct YawError {
  Time time;
  double radians = 0;
};

double MeanYawError(std::span<const YawError> errors) {
  double sines = 0;
  double cosines = 0;
  for (const YawError& error : errors) {
    sines += Sin(error.radians);
    cosines += Cos(error.radians);
  }
  return Atan2(sines, cosines);
}

bool ShowsHeading(const TrackedPose& pose) {
  return pose.has_orientation && pose.orientation_quality != PoseQuality::kLost &&
         std::abs(Pitch(pose.world_from_body.orientation)) < kSteepestSightRad;
}

std::vector<Time> EverySecondOf(const Take& take) {
  std::vector<Time> times;
  for (Time time = Time{} + Seconds(1); time <= take.end(); time = time + Seconds(1))
    times.push_back(time);
  return times;
}

absl::StatusOr<std::vector<YawError>> ErrorsFromBearing(const Take& take, const TakenStream& stream,
                                                        double bearing_deg) {
  const bool marked = !take.marks().empty();
  const std::vector<Time> times =
      marked ? std::vector(take.marks().begin(), take.marks().end()) : EverySecondOf(take);
  const std::vector<TrackedPose> poses = take.PosesAt(stream, times);
  std::vector<YawError> errors;
  for (size_t i = 0; i < times.size(); ++i) {
    if (ShowsHeading(poses[i])) {
      const double yaw_rad = Yaw(poses[i].world_from_body.orientation);
      errors.push_back({times[i], WrapAngle(Radians(90 - bearing_deg) - yaw_rad)});
    } else if (marked) {
      return BadInput(take.path(), ": at ", times[i].seconds(), " s, ", stream.role.ToString(),
                      " is not tracked, or points steeply up or down. Record it again.");
    }
  }
  if (!errors.empty()) return errors;
  return BadInput(take.path(), ": ", stream.role.ToString(),
                  " never holds a level heading for a second. Record it again, for longer.");
}

absl::StatusOr<std::vector<YawError>> ErrorsFromWalk(const Take& take, const TakenStream& stream) {
  const std::span<const TakenStream> streams = take.streams();
  if (stream.has_positions ||
      std::none_of(streams.begin(), streams.end(), [&](const TakenStream& other) {
        return other.has_fixes && other.role == stream.role;
      })) {
    return BadInput(take.path(), ": ", stream.role.ToString(), " is not located by GNSS, so no ",
                    "course shows where north is. Give --bearing.");
  }
  const std::vector<Time> times = EverySecondOf(take);
  const std::vector<TrackedPose> poses = take.PosesAt(stream, times);
  std::vector<YawError> errors;
  for (size_t i = 0; i < times.size(); ++i) {
    const Vec3 velocity_mps = Horizontal(poses[i].velocity_mps);
    if (!ShowsHeading(poses[i]) || Length(velocity_mps) < kLeastWalkMps) continue;
    errors.push_back({times[i], WrapAngle(Atan2(velocity_mps.y, velocity_mps.x) -
                                          Yaw(poses[i].world_from_body.orientation))});
  }
  const size_t walked = errors.size();
  if (walked < kLeastWalkingSeconds) {
    return BadInput(take.path(), ": it has ", walked, " s of walking, and it takes ",
                    kLeastWalkingSeconds, ". Walk straight for a minute, or give --bearing.");
  }
  // Glances that are all to one side pull the first mean after them.
  const std::vector<YawError> all = errors;
  for (int round = 0; round < 5; ++round) {
    const double usual_rad = MeanYawError(errors);
    errors = all;
    std::erase_if(errors, [usual_rad](const YawError& error) {
      return std::abs(WrapAngle(error.radians - usual_rad)) > kGlanceRad;
    });
  }
  if (2 * errors.size() > walked) return errors;
  return BadInput(take.path(), ": the heading keeps with the course for only ", errors.size(),
                  " of ", walked, " s. Look where you walk, and keep the compass away from ",
                  "batteries and steel. Check its axes too.");
}

}  // namespace

absl::StatusOr<Calibration> CalibrateNorth(const CalibrationInputs& inputs, const Warn& warn) {
  if (!inputs.take || inputs.table) {
    return BadInput("north is calibrated from a trace alone, as in: calibrate north walk.mcap -o ",
                    "rig.json");
  }
  const Take& take = *inputs.take;
  AFIELD_ASSIGN_OR_RETURN(const TakenStream stream,
                          take.StreamFor(Take::Half::kOrientation, inputs.role, "head"));
  if (!stream.knows_heading) {
    return BadInput(take.path(), ": ", stream.name, " has no magnetometer, so its heading starts ",
                    "afresh in each run, and no rig can keep it. Re-centre in play instead.");
  }
  AFIELD_ASSIGN_OR_RETURN(const std::vector<YawError> errors,
                          inputs.bearing_deg ? ErrorsFromBearing(take, stream, *inputs.bearing_deg)
                                             : ErrorsFromWalk(take, stream));
  const double turn_rad = MeanYawError(errors);
  Calibration result{.rig = inputs.rig, .streams = inputs.streams};
  for (const YawError& error : errors) {
    result.residuals.push_back(
        {.time = error.time, .size = std::abs(Degrees(WrapAngle(error.radians - turn_rad)))});
  }
  if (errors.size() == 1) warn(Cat(take.path(), ": it has one sight, which nothing can check."));
  // Bearings go clockwise.
  const double correction_deg = RoundedTo(-Degrees(turn_rad), 2);
  result.account = {Cat(stream.role.ToString(), "'s bearings were ", std::abs(correction_deg),
                        " degrees too ", correction_deg > 0 ? "small." : "large.")};
  result.findings["correction_deg"] = correction_deg;

  if (stream.is_magnetic && result.streams.empty()) {
    const double declination_deg =
        RoundedTo(Degrees(WrapAngle(inputs.sensors.declination_rad - turn_rad)), 3);
    result.rig = WithStreamKeys(inputs.rig, {}, {});
    result.rig["declination_deg"] = result.findings["declination_deg"] = declination_deg;
    result.account.push_back(Cat("The declination is ", declination_deg, " degrees."));
    return result;
  }
  if (result.streams.empty()) result.streams = {stream.name};
  const Pose origin = Pose{{}, Quat::FromYawPitchRoll(turn_rad)} *
                      inputs.sensors.ForStream(stream.name).real_from_tracker;
  result.findings["origin"] = PlacementValue(origin);
  result.rig = WithStreamKeys(inputs.rig, result.streams, {{"origin", PlacementValue(origin)}});
  result.account.push_back(Cat("Its origin has ", DescribeTurn(origin.orientation), "."));
  return result;
}

}  // namespace afield

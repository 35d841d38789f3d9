#include "io/import/plausibility.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/device_frame.h"
#include "io/formats/table/column_name.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr std::pair<std::string_view, double> kMetresPerUnit[] = {
    {"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}};

constexpr Vec3 kRawX{1, 0, 0};
constexpr Vec3 kRawY{0, 1, 0};
constexpr Vec3 kRawZ{0, 0, 1};

std::string Rounded(double value) {
  return absl::StrFormat("%.*g", std::abs(value) < 1e3 ? 3 : 9,
                         std::abs(value) < 1e3 ? value : std::round(value));
}

// Whether a coordinate stays where a standing or sitting person's head and hands do.
bool IsBodyHeight(Spread axis, double metres) {
  return axis.mean * metres > 0.9 && axis.mean * metres < 2.3 && axis.deviation * metres < 0.4;
}

// The case for another axis, the rival, being the vertical instead of the one that was taken.
class VerticalDoubt {
 public:
  VerticalDoubt(const MotionSummary& motion, Vec3 taken, Vec3 rival, double metres)
      : motion_(motion), taken_axis_(taken), rival_axis_(rival), metres_(metres) {}

  bool IsPlain() const {
    if (TurnsAsIfRivalWereNotUp()) return false;
    // Someone who bends over also turns about the rival, but not so far.
    const double least_steadiness = IsBodyHeight(taken_, 1) ? 0.2 : 0.7;
    if (rival_steadiness_ > 0.9 && taken_steadiness_ < least_steadiness &&
        rival_.deviation < taken_.deviation / 2) {
      return true;
    }
    // A robot on a floor keeps its height exactly, and nothing that is carried does.
    if (taken_.deviation == 0 && rival_.deviation > 0.1) return false;
    if (IsBodyHeight(rival_, 1) && (taken_.mean < 0.7 || taken_.deviation > 0.6)) return true;
    return taken_.deviation > 1 && rival_.deviation < taken_.deviation / 8 &&
           InMetres(kRawX).deviation > taken_.deviation / 4;
  }

  // Someone who nods and crouches on the spot can look like this too.
  bool IsLikely() const {
    if (TurnsAsIfRivalWereNotUp()) return false;
    const bool keeps_rival = rival_.deviation < taken_.deviation / 2;
    // A body turns mostly about the vertical, so that axis keeps its direction best.
    const bool turns_about_rival = rival_steadiness_ > taken_steadiness_ + 0.02;
    if (IsBodyHeight(rival_, 1)) return keeps_rival || turns_about_rival;
    // The origin may be where the head began.
    return !IsBodyHeight(taken_, 1) && keeps_rival && turns_about_rival;
  }

  bool HandsHangAlongRival(std::span<const MotionSummary> hands) const {
    return hands.size() == 2 && IsBodyHeight(rival_, 1) &&
           std::ranges::all_of(hands, [this](const MotionSummary& hand) {
             return rival_.mean - hand.Along(rival_axis_).mean * metres_ > 0.2 &&
                    taken_.mean < hand.Along(taken_axis_).mean * metres_;
           });
  }

 private:
  Spread InMetres(Vec3 axis) const {
    const Spread raw = motion_.Along(axis);
    return {raw.mean * metres_, raw.deviation * metres_};
  }
  double Steadiness(Vec3 axis) const { return Dot(motion_.rotations.InWorld(axis), axis); }
  bool TurnsAsIfRivalWereNotUp() const {
    return !motion_.rotations.empty() &&
           (rival_steadiness_ < 0.5 || taken_steadiness_ > rival_steadiness_ + 0.02);
  }

  const MotionSummary& motion_;
  Vec3 taken_axis_;
  Vec3 rival_axis_;
  double metres_;
  Spread taken_ = InMetres(taken_axis_);
  Spread rival_ = InMetres(rival_axis_);
  double taken_steadiness_ = Steadiness(taken_axis_);
  double rival_steadiness_ = Steadiness(rival_axis_);
};

class PoseCheck {
 public:
  PoseCheck(const DeviceReading& device, std::span<const MotionSummary> hands)
      : device_(device), hands_(hands) {}

  absl::Status Run() {
    const std::string units = FaultOfUnits();
    const std::string axes = FaultOfVertical();
    if (!units.empty() || !axes.empty()) {
      return BadInput(device_.path, ": ", units, units.empty() || axes.empty() ? "" : " Also, ",
                      axes);
    }
    AFIELD_RETURN_IF_ERROR(CheckPlace());
    return CheckUpright();
  }

 private:
  bool is_body() const { return IsAmong(device_.role.part, "head gun hand"); }
  bool has_units() const {
    return !settings_.units.empty() || device_.stated.has_length_unit || settings_.is_placed;
  }
  bool BeginsAtOrigin() const { return Length(motion_.first_pose.position_m) * metres_ < 0.05; }
  // A program that maps as it goes takes its first pose for the world's.
  bool BeginsAsItsOwnWorld() const {
    const std::optional<Quat>& first = motion_.first_pose.orientation;
    return BeginsAtOrigin() && first && AngleBetween(Normalized(*first), Quat{}) < 0.02;
  }
  bool IsOutOfReach(Spread height) const {
    return is_body() && !BeginsAtOrigin() &&
           (height.mean * metres_ < -1 || height.mean * metres_ > 3.5);
  }
  std::string Evidence() const {
    const Spread y = motion_.Along(kRawY);
    const Spread z = motion_.Along(kRawZ);
    return Cat("y is ", Rounded(y.mean), " ± ", Rounded(y.deviation), " and z is ", Rounded(z.mean),
               " ± ", Rounded(z.deviation));
  }

  // Goes on in the unit that would pass, so that one message has all the options.
  std::string FaultOfUnits() {
    // Only the names of its columns say that a table is Unreal's, and other programs use them too.
    if (device_.stated.axes == "unreal" && settings_.units.empty() && is_body() &&
        IsBodyHeight(motion_.Along(kRawZ), 100 * metres_)) {
      return Cat("its columns are named as Unreal's, but the ", device_.role.part,
                 " is at a person's height in metres, and not in centimetres. Give --format csv to "
                 "read it as a plain table, or --units cm to take it as Unreal's.");
    }
    if (has_units() || !is_body()) return {};
    const Spread height = motion_.Along(up_);
    if (!IsOutOfReach(height) && height.deviation < 0.6) return {};
    for (const auto& [name, metres] : std::span(kMetresPerUnit).subspan(1)) {
      if (!IsBodyHeight(height, metres) &&
          !(settings_.axes.empty() && IsBodyHeight(motion_.Along(kRawY), metres))) {
        continue;
      }
      // Only a map's coordinates go so far.
      if (Length(motion_.first_pose.position_m) * metres > 1000) break;
      metres_ = metres;
      return Cat("the ", device_.role.part, " is not at a person's height in metres: ", Evidence(),
                 ". Give --units ", name,
                 name == "cm" && IsBodyHeight(height, metres) && settings_.axes.empty()
                     ? ", with --axes unreal if it is from Unreal"
                     : "",
                 ", or --units m to take it as it is.");
    }
    return {};
  }

  // The axis about which the body turns, if the path also lies in a plane across it.
  std::optional<Vec3> NormalOfPath() const {
    const Rotations& rotations = motion_.rotations;
    Vec3 normal{0.3, 0.7, 0.6};
    for (int i = 0; i < 50; ++i) normal = Normalized(rotations.InWorld(rotations.InBody(normal)));
    const double rise_m = motion_.Along(up_).deviation * metres_;
    if (Length(rotations.InBody(normal)) < 0.9 || Length(rotations.InBody(up_)) > 0.8 ||
        rise_m < 0.3 || motion_.Along(normal).deviation * metres_ > rise_m / 8) {
      return std::nullopt;
    }
    return normal;
  }

  std::string FaultOfVertical() const {
    const Conventions& stated = device_.stated;
    if (!settings_.axes.empty() || settings_.is_placed ||
        (!stated.axes.empty() && !stated.axes_vary))
      return {};
    const VerticalDoubt doubt(motion_, up_, up_ == kRawY ? kRawZ : kRawY, metres_);
    const bool is_plain = doubt.IsPlain() || doubt.HandsHangAlongRival(hands_);
    if (up_ == kRawY) {
      if (!is_plain) return {};
      return Cat("the poses are not y-up, as this producer's usually are: ", Evidence(),
                 ". Give --axes enu if z is up, with --euler if it has angles, or --axes ",
                 stated.axes, " to take them as they are.");
    }
    constexpr std::string_view kOrAsTheyAre = ", or --axes enu to take them as they are.";
    const std::string not_z_up = Cat("the poses are not z-up: ", Evidence());
    if (std::optional<Vec3> normal = NormalOfPath(); normal && std::abs(normal->y) < 0.99) {
      const bool is_camera = BeginsAsItsOwnWorld() && std::abs(normal->y) > 0.5;
      const Vec3 up =
          *normal * ((is_camera ? -normal->y : normal->x + normal->y + normal->z) > 0 ? 1 : -1);
      return Cat(
          not_z_up, ", and the path lies in a tilted plane. To level it, give --axes ",
          is_camera ? "camera" : "enu",
          absl::StrFormat(" --up=%.3f,%.3f,%.3f", std::abs(up.x) < 5e-4 ? 0 : up.x, up.y, up.z),
          kOrAsTheyAre);
    }
    const Spread z = motion_.Along(kRawZ);
    if (BeginsAsItsOwnWorld() && motion_.rotations.InWorld(kRawY).y > 0.5 &&
        z.deviation * metres_ > 0.005 &&
        z.deviation >
            0.1 * std::max(motion_.Along(kRawX).deviation, motion_.Along(kRawY).deviation)) {
      return Cat("the poses may not be z-up: they begin at the origin with no rotation, and ",
                 Evidence(),
                 ". Give --axes camera (y down, as in visual SLAM), --axes opengl (y up, as in "
                 "ARKit) or --axes unity",
                 kOrAsTheyAre);
    }
    if (is_plain || doubt.IsLikely()) {
      return Cat(not_z_up,
                 ", so y is the vertical. Give --axes unity (left-handed) or --axes opengl "
                 "(right-handed, as in OpenXR and ARKit)",
                 kOrAsTheyAre);
    }
    if (z.mean * metres_ < -1.2 && IsBodyHeight({-z.mean, z.deviation}, metres_) &&
        motion_.rotations.InWorld(kRawY).z > -0.6) {
      return Cat(not_z_up, ", so z points down. Give --axes ned", kOrAsTheyAre);
    }
    return {};
  }

  absl::Status CheckPlace() const {
    // With --axes enu it may be a tracker that is about to be calibrated, with its origin anywhere.
    if (has_units() || settings_.axes == "enu") return absl::OkStatus();
    const Vec3 first = motion_.first_pose.position_m;
    if (Length(first) > 1e5) {
      return BadInput(
          device_.path, ": the positions are ", Rounded(Length(first) / 1000),
          " km from their origin, as UTM or Earth-centred coordinates are. Give the "
          "file's entry in the rig \"origin\": {\"position_m\": [",
          Rounded(-first.x), ", ", Rounded(-first.y), ", ", std::round(17 - 10 * first.z) / 10,
          "]} to begin at the level's start, or convert them to the columns lat and lon.");
    }
    if (motion_.too_fast_moving.count() >= 3 && motion_.too_fast_moving.value() > 0.25) {
      return BadInput(device_.path, ": the ", device_.role.part,
                      " moves at over 60 m/s. Give --units cm or --units mm, or check --time-unit. "
                      "--units m takes it as it is.");
    }
    const Spread height = motion_.Along(up_);
    if (!IsOutOfReach(height)) return absl::OkStatus();
    return BadInput(device_.path, ": the ", device_.role.part, " is ", Rounded(height.mean),
                    " m high on average. Give its unit with --units, where --units m takes it as "
                    "it is, or its axes with --axes, or an \"origin\" in the rig.");
  }

  absl::Status CheckUpright() const {
    const Rotations& rotations = motion_.rotations;
    if (device_.role.part != "head" || rotations.empty() || settings_.axes == "enu" ||
        settings_.is_placed || !settings_.body_axes.empty() || !device_.stated.body_axes.empty()) {
      return absl::OkStatus();
    }
    const std::string_view body = UsualBodyAxes(axes_);
    const auto uprightness = [&](const Rotations& as_read) {
      return Dot(as_read.InBody(up_), RawToward(body, 'u'));
    };
    const double upright = uprightness(rotations);
    const double reordered = uprightness(rotations.Reordered(1));
    const bool may_be_reordered = settings_.quat_order.empty() && device_.stated.may_lead_with_w &&
                                  reordered > 0.75 && reordered > upright + 0.25;
    const Vec3 up = rotations.InBody(up_);
    const std::string others[] = {"camera", "opengl", "frd", "flu", "urf", "dlf"};
    const std::string& other = MostUpright(others, up);
    const bool has_other_axes = upright < 0.35 && Dot(up, RawToward(other, 'u')) > 0.6;
    if (!may_be_reordered && !has_other_axes) return absl::OkStatus();
    return BadInput(
        device_.path, ": the head is ", Rounded(std::round(Degrees(Acos(upright)))),
        " degrees from upright on average. ",
        may_be_reordered ? "If w comes first in its quaternions, give --quat-order wxyz. " : "",
        has_other_axes
            ? Cat("If the sensor has axes of its own, give them, such as --body-axes ", other, ". ")
            : "",
        "--body-axes ", body, " takes it as it is.");
  }

  const DeviceReading& device_;
  std::span<const MotionSummary> hands_;
  const MotionSummary& motion_ = device_.motion;
  const FileSettings& settings_ = device_.settings;
  const std::string axes_ = !settings_.axes.empty()        ? settings_.axes
                            : !device_.stated.axes.empty() ? device_.stated.axes
                                                           : "enu";
  const Vec3 up_ = RawToward(axes_, 'u');
  double metres_ = MetresPer(settings_.units);
};

}  // namespace

double MetresPer(std::string_view units) {
  for (const auto& [name, metres] : kMetresPerUnit) {
    if (name == units) return metres;
  }
  return 1;
}

absl::Status CheckPoses(const DeviceReading& device, std::span<const MotionSummary> hands) {
  return device.motion.positions == 0 ? absl::OkStatus() : PoseCheck(device, hands).Run();
}

absl::Status CheckSensors(const DeviceReading& device, std::string_view format) {
  const MotionSummary& motion = device.motion;
  const FileSettings& settings = device.settings;
  std::vector<std::string> faults;
  std::vector<std::string> renames;  // With no unit, they leave the sensor out.
  const auto fail = [&](std::string fault, std::string_view sensor, std::string_view unit) {
    faults.push_back(std::move(fault));
    for (const std::string_view axis : {"x", "y", "z"}) {
      renames.push_back(
          Cat(sensor, axis, "=", unit.empty() ? "-" : Cat(sensor, axis, "[", unit, "]")));
    }
  };
  const bool is_accel_given = std::ranges::any_of(settings.columns, [](const std::string& column) {
    const ColumnName name = ParseColumnName(column.substr(column.rfind('=') + 1));
    return name.field >= Field::kAx && name.field <= Field::kAz && !name.unit.empty();
  });
  const double accel = motion.accel_mps2.value();
  if (!motion.accel_mps2.empty() && !is_accel_given && (accel < 7 || accel > 40)) {
    // Gravity keeps its size, and what is left when it is taken out does not.
    const bool is_in_g = accel > 0.8 && accel < 2 && motion.accel_mps2.deviation() < 0.6 * accel;
    const std::string_view unit = is_in_g ? "g" : accel > 800 && accel < 2000 ? "mg" : "";
    fail(Cat("the accelerometer averages ", Rounded(accel), " m/s², where gravity gives 9.8",
             !unit.empty() ? ""
             : accel < 7   ? ", so gravity has been taken out and it cannot find the vertical"
                           : ", so it is in counts of an unknown size"),
         "a", unit);
  }
  if (!device.stated.has_gyro_unit &&
      (motion.gyro_radps.value() > 8 || motion.too_fast_turning.value() > 0.01 ||
       motion.TurnPerGyroRadian().value_or(1) < 0.05)) {
    fail("the gyroscope turns too fast to be in rad/s", "g", "deg/s");
  }
  const double mag = motion.mag_ut.value();
  if (IsAmong(format, "csv tum") && !motion.mag_ut.empty() && !device.stated.has_mag_unit &&
      (mag < 10 || mag > 250)) {
    fail(
        Cat("the magnetometer averages ", Rounded(mag), " µT, where the Earth's field is 25 to 65"),
        "m",
        mag < 1e-3  ? "T"
        : mag < 10  ? "gauss"
        : mag < 700 ? "mgauss"
        : mag > 1e4 ? "nT"
                    : "");
  }
  if (!IsAmong(format, "csv tum")) {
    // Its units are those of its specification, so whatever wrote it is at fault.
    const int64_t readings = std::max(motion.accel_mps2.count(), motion.gyro_radps.count());
    if (faults.empty() || !settings.format.empty() || readings < 50) return absl::OkStatus();
    return BadInput(device.path, ": ", absl::StrJoin(faults, ", and "),
                    ". Mend what wrote it, or give --format ", format, " to take it as it is.");
  }
  if (!faults.empty()) {
    return BadInput(device.path, ": ", absl::StrJoin(faults, ", and "), ". Give --columns '",
                    absl::StrJoin(renames, ","), "', or any other unit in the same way.");
  }
  if (const Mean& length = motion.rotations.length();
      settings.columns.empty() && length.deviation() > 0.1 * length.value()) {
    return BadInput(device.path, ": its quaternions are ", Rounded(length.value()), " ± ",
                    Rounded(length.deviation()),
                    " long, so those columns hold something else. Name them with --columns.");
  }
  if (motion.positions == 0 && settings.time_unit.empty() && !settings.rate_hz &&
      motion.too_fast_moving.count() >= 3 && motion.too_fast_moving.value() > 0.5) {
    return BadInput(device.path,
                    ": its fixes move at over 400 m/s. Check the columns lat and lon, or give the "
                    "unit of time with --time-unit.");
  }
  return absl::OkStatus();
}

const std::string& MostUpright(std::span<const std::string> body_axes, Vec3 up) {
  return *std::ranges::max_element(
      body_axes, {}, [up](const std::string& axes) { return Dot(up, RawToward(axes, 'u')); });
}

}  // namespace afield

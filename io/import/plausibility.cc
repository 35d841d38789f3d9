#include "io/import/plausibility.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "io/formats/words.h"

namespace afield {
namespace {

constexpr std::pair<std::string_view, double> kMetresPerUnit[] = {
    {"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}};

std::string Rounded(double value) {
  return absl::StrFormat("%.*g", std::abs(value) < 1e3 ? 3 : 6, value);
}

// Whether a coordinate stays where a standing or sitting person's head and hands do.
bool IsBodyHeight(const Spread& axis, double metres) {
  return axis.mean() * metres > 0.9 && axis.mean() * metres < 2.3 &&
         axis.deviation() * metres < 0.4;
}

// A body turns mostly about the vertical, so that axis keeps its direction best.
bool TurnsAboutY(const MotionSummary& motion) {
  return motion.y_along_y.mean() > motion.z_along_z.mean() + 0.02;
}

bool TurnsAsIfYWereNotUp(const MotionSummary& motion) {
  return !motion.y_along_y.empty() && (motion.y_along_y.mean() < 0.5 ||
                                       motion.z_along_z.mean() > motion.y_along_y.mean() + 0.02);
}

bool IsPlainlyYUp(const MotionSummary& motion, double metres) {
  const double y_spread_m = motion.y.deviation() * metres;
  const double z_spread_m = motion.z.deviation() * metres;
  if (TurnsAsIfYWereNotUp(motion)) return false;
  // Someone who bends over also turns about y, but not so far.
  const double least_z_steadiness = IsBodyHeight(motion.z, metres) ? 0.2 : 0.7;
  if (motion.y_along_y.mean() > 0.9 && motion.z_along_z.mean() < least_z_steadiness &&
      y_spread_m < z_spread_m / 2) {
    return true;
  }
  // A robot on a floor keeps z exactly, and nothing that is carried does.
  if (z_spread_m == 0 && y_spread_m > 0.1) return false;
  const bool z_is_no_height = motion.z.mean() * metres < 0.7 || z_spread_m > 0.6;
  if (IsBodyHeight(motion.y, metres) && z_is_no_height) return true;
  return z_spread_m > 1 && y_spread_m < z_spread_m / 8 &&
         motion.x.deviation() * metres > z_spread_m / 4;
}

// Someone who nods and crouches on the spot can look like this too.
bool IsLikelierYUp(const MotionSummary& motion, double metres) {
  if (TurnsAsIfYWereNotUp(motion)) return false;
  const bool keeps_y = motion.y.deviation() < motion.z.deviation() / 2;
  if (IsBodyHeight(motion.y, metres)) return keeps_y || TurnsAboutY(motion);
  // The origin may be where the head began.
  return !IsBodyHeight(motion.z, metres) && keeps_y && TurnsAboutY(motion);
}

bool HandsHangAlongY(const MotionSummary& head, std::span<const MotionSummary> hands,
                     double metres) {
  return hands.size() == 2 && IsBodyHeight(head.y, metres) &&
         std::all_of(hands.begin(), hands.end(), [&](const MotionSummary& hand) {
           return (head.y.mean() - hand.y.mean()) * metres > 0.2 &&
                  (head.z.mean() - hand.z.mean()) * metres < 0;
         });
}

void WarnOfHeight(const MotionSummary& motion, const FileSettings& settings, const Role& role,
                  const std::string& path, const Warn& warn) {
  const double height = IsAmong(settings.axes, "opengl unity") ? motion.y.mean()
                        : settings.axes == "ned"               ? -motion.z.mean()
                                                               : motion.z.mean();
  const double height_m = height * MetresPer(settings.units);
  const bool shrunk =
      MetresPer(settings.units) < 1 && std::abs(height_m) < 0.3 && std::abs(height) > 0.9;
  if (!IsAmong(role.part, "head gun hand") || (height_m > -1 && height_m < 3.5 && !shrunk)) return;
  std::string remedy = "Check --units and --axes.";
  for (const auto& [name, metres] : kMetresPerUnit) {
    if (height * metres > 0.9 && height * metres < 2.3) {
      remedy =
          Cat("If the file is in ", name == "in" ? "inches" : name, ", give --units ", name, ".");
      break;
    }
  }
  warn(Cat(path, ": the ", role.part, " is ", Rounded(height_m), " m high on average. ", remedy));
}

}  // namespace

double MetresPer(std::string_view units) {
  for (const auto& [name, metres] : kMetresPerUnit) {
    if (name == units) return metres;
  }
  return 1;
}

void MotionSummary::Add(const Payload& payload) {
  if (const auto* pose = std::get_if<PoseSample>(&payload)) {
    x.Add(pose->position_m.x);
    y.Add(pose->position_m.y);
    z.Add(pose->position_m.z);
    if (!pose->orientation) return;
    const Quat q = Normalized(*pose->orientation);
    const Vec3 body_y = q * Vec3{0, 1, 0};
    y_along_y.Add(body_y.y);
    y_along_z.Add(body_y.z);
    z_along_z.Add((q * Vec3{0, 0, 1}).z);
  } else if (const auto* imu = std::get_if<ImuSample>(&payload)) {
    if (imu->gyro_radps) gyro_radps.Add(Length(*imu->gyro_radps));
    if (imu->accel_mps2) accel_mps2.Add(Length(*imu->accel_mps2));
    if (imu->mag_ut && imu->mag_ut != Vec3{}) mag_ut.Add(Length(*imu->mag_ut));
  }
}

absl::Status CheckZUp(const MotionSummary& motion, std::span<const MotionSummary> hands,
                      const FileSettings& settings, const std::string& path, const Warn& warn) {
  if (motion.z.empty()) return absl::OkStatus();
  const double metres = MetresPer(settings.units);
  const std::string evidence =
      Cat("y is ", Rounded(motion.y.mean()), " ± ", Rounded(motion.y.deviation()), " and z is ",
          Rounded(motion.z.mean()), " ± ", Rounded(motion.z.deviation()));
  constexpr std::string_view kNotZUp = ": the poses are not z-up: ";
  constexpr std::string_view kGiveYUp =
      "Give --axes unity (left-handed) or --axes opengl (right-handed, as in OpenXR and ARKit)";
  constexpr std::string_view kOrAsTheyAre = ", or --axes enu to take them as they are.";
  if (IsPlainlyYUp(motion, metres) || HandsHangAlongY(motion, hands, metres)) {
    return BadInput(path, kNotZUp, evidence, ", so y is the vertical. ", kGiveYUp, kOrAsTheyAre);
  }
  if (motion.z.mean() * metres < -1.2 && IsBodyHeight(motion.z, -metres) &&
      !LooksLikeCamera(motion)) {
    return BadInput(path, kNotZUp, evidence, ", so z points down. Give --axes ned", kOrAsTheyAre);
  }
  if (IsLikelierYUp(motion, metres)) {
    warn(Cat(path, ": the poses are taken as z-up, but y may be the vertical: ", evidence, ". ",
             kGiveYUp, kOrAsTheyAre));
  }
  return absl::OkStatus();
}

void WarnIfImplausible(const MotionSummary& motion, const FileSettings& settings, const Role& role,
                       const std::string& path, const Warn& warn) {
  if (!motion.z.empty()) WarnOfHeight(motion, settings, role, path, warn);
  const bool is_as_read = settings.axes.empty() || settings.axes == "enu";
  if (role.part == "head" && is_as_read && settings.body_axes.empty() &&
      motion.z_along_z.mean() < -0.8) {
    warn(Cat(path,
             ": the head is upside down. If w comes first in unnamed columns, give --quat-order "
             "wxyz. If the sensor's z points down, give --body-axes."));
  }
  const auto check = [&](const Spread& length, double least, double most, std::string_view doubt,
                         std::string_view renaming) {
    if (length.empty() || (length.mean() >= least && length.mean() <= most)) return;
    warn(Cat(path, ": the mean reading is ", Rounded(length.mean()), " ", doubt,
             ". Give each column's unit in the header, or as in --columns '", renaming, "'."));
  };
  check(motion.accel_mps2, 7, 25, "m/s², where gravity alone gives 9.8",
        "ax=ax[g],ay=ay[g],az=az[g]");
  check(motion.gyro_radps, 0, 8, "rad/s, faster than a person keeps turning",
        "gx=gx[deg/s],gy=gy[deg/s],gz=gz[deg/s]");
  check(motion.mag_ut, 10, 250, "µT, where the Earth's field is 25 to 65",
        "mx=mx[gauss],my=my[gauss],mz=mz[gauss]");
}

bool LooksLikeCamera(const MotionSummary& motion) { return motion.y_along_z.mean() < -0.6; }

}  // namespace afield

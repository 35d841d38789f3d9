#include "sim/sensors/damage.h"

#include <array>
#include <limits>
#include <vector>

#include "afield/geodesy.h"

namespace afield {
namespace {

// Lists the numbers of a reading.
struct NumberLister {
  void Add(Vec3& v) { numbers.insert(numbers.end(), {&v.x, &v.y, &v.z}); }
  void Add(Quat& q) { numbers.insert(numbers.end(), {&q.x, &q.y, &q.z, &q.w}); }
  void Add(double& number) { numbers.push_back(&number); }
  template <typename T>
  void Add(std::optional<T>& value) {
    if (value) Add(*value);
  }
  template <typename T>
  void Add(std::vector<T>& values) {
    for (T& value : values) Add(value);
  }
  template <typename... Ts>
  void AddAll(Ts&... values) {
    (Add(values), ...);
  }

  void operator()(GnssFix& fix) {
    AddAll(fix.lat_deg, fix.lon_deg, fix.height_m, fix.horizontal_sigma_m, fix.vertical_sigma_m,
           fix.hdop, fix.speed_mps, fix.course_rad);
  }
  void operator()(PoseSample& pose) {
    AddAll(pose.position_m, pose.orientation, pose.position_sigma_m);
  }
  void operator()(OrientationSample& compass) { Add(compass.orientation); }
  void operator()(ImuSample& imu) { AddAll(imu.gyro_radps, imu.accel_mps2, imu.mag_ut); }
  void operator()(AxesSample& axes) { Add(axes.values); }
  void operator()(MarkerSighting& sighting) {
    AddAll(sighting.camera_from_marker.position_m, sighting.camera_from_marker.orientation,
           sighting.position_sigma_m);
  }
  void operator()(ScanPatch& patch) { Add(patch.vertices_m); }
  template <typename T>
  void operator()(T& /*without_numbers*/) {}

  std::vector<double*> numbers;
};

constexpr std::array kImuSensors{&ImuSample::gyro_radps, &ImuSample::accel_mps2,
                                 &ImuSample::mag_ut};

}  // namespace

bool CanStick(const Payload& reading) {
  return std::holds_alternative<GnssFix>(reading) || std::holds_alternative<PoseSample>(reading) ||
         std::holds_alternative<OrientationSample>(reading) ||
         std::holds_alternative<ImuSample>(reading) || std::holds_alternative<AxesSample>(reading);
}

void RepeatValues(const Payload& earlier, Payload& reading) {
  if (earlier.index() != reading.index() || !CanStick(reading)) return;
  if (auto* imu = std::get_if<ImuSample>(&reading)) {
    for (const auto sensor : kImuSensors) {
      const std::optional<Vec3>& stuck = std::get<ImuSample>(earlier).*sensor;
      if (imu->*sensor && stuck) imu->*sensor = stuck;
    }
  } else if (auto* fix = std::get_if<GnssFix>(&reading)) {
    const std::optional<int64_t> utc_ns = fix->utc_ns;
    *fix = std::get<GnssFix>(earlier);
    fix->utc_ns = utc_ns;
  } else {
    reading = earlier;
  }
}

void RememberValues(const Payload& reading, Payload& earlier) {
  const auto* imu = std::get_if<ImuSample>(&reading);
  auto* kept = std::get_if<ImuSample>(&earlier);
  if (imu != nullptr && kept != nullptr) {
    for (const auto sensor : kImuSensors) {
      if (imu->*sensor) kept->*sensor = imu->*sensor;
    }
  } else if (CanStick(reading)) {
    earlier = reading;
  }
}

void Displace(Vec3 offset_m, Payload& reading) {
  if (auto* pose = std::get_if<PoseSample>(&reading)) pose->position_m += offset_m;
  if (auto* sighting = std::get_if<MarkerSighting>(&reading)) {
    sighting->camera_from_marker.position_m += offset_m;
  }
  if (auto* fix = std::get_if<GnssFix>(&reading); fix != nullptr && fix->kind != FixKind::kNone) {
    const Geodetic moved = LocalFrame({fix->lat_deg, fix->lon_deg, 0}).ToGeodetic(offset_m);
    fix->lat_deg = moved.lat_deg;
    fix->lon_deg = moved.lon_deg;
  }
}

void PlantNan(Random& random, Payload& reading) {
  NumberLister lister;
  std::visit(lister, reading);
  if (lister.numbers.empty()) return;
  const auto pick = static_cast<size_t>(random.Integer(0, std::ssize(lister.numbers) - 1));
  *lister.numbers[pick] = std::numeric_limits<double>::quiet_NaN();
}

void Deflect(double angle_rad, Vec3 up, Payload& reading) {
  if (auto* compass = std::get_if<OrientationSample>(&reading)) {
    compass->orientation = Quat::FromAxisAngle(kUp, angle_rad) * compass->orientation;
  }
  if (auto* imu = std::get_if<ImuSample>(&reading); imu != nullptr && imu->mag_ut) {
    *imu->mag_ut += Cross(*imu->mag_ut, up) * Tan(angle_rad);
  }
}

}  // namespace afield

#include "io/formats/table/table_row.h"

#include <cmath>

#include "afield/text.h"
#include "io/formats/measurements.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {
namespace {

// The radius that holds 68% of a round normal distribution, in sigmas.
constexpr double kAccuracyPerSigma = 1.51;

FixKind KindOfRtklibQuality(double quality) {
  if (quality == 0) return FixKind::kNone;
  if (quality == 1) return FixKind::kRtkFixed;
  if (quality == 2) return FixKind::kRtkFloat;
  if (quality == 3 || quality == 4) return FixKind::kDifferential;
  return quality == 7 ? FixKind::kDeadReckoning : FixKind::kAutonomous;
}

// The sign that a hemisphere's letter gives to a latitude or a longitude.
std::optional<double> SignOfHemisphere(std::string_view letter, Field coordinate) {
  const bool is_lat = coordinate == Field::kLat;
  if (IsAmong(letter, is_lat ? "N n" : "E e")) return 1;
  if (IsAmong(letter, is_lat ? "S s" : "W w")) return -1;
  return std::nullopt;
}

}  // namespace

std::string_view TableRow::Text(Field field) const {
  const TableColumn* column = columns_.Find(field);
  return column != nullptr && column->index < cells_.size() ? cells_[column->index] : "";
}

std::optional<double> TableRow::Number(Field field) {
  const std::string_view cell = Text(field);
  if (cell.empty()) return std::nullopt;
  const std::optional<double> value = field == Field::kLat || field == Field::kLon
                                          ? Coordinate(cell, field)
                                          : ParseFinite(header_.dialect.Plain(cell));
  if (!value) return std::nullopt;
  return *value * columns_.Find(field)->scale;
}

std::optional<double> TableRow::Coordinate(std::string_view cell, Field field) {
  std::optional<double> sign = SignOfHemisphere(cell.substr(cell.size() - 1), field);
  const std::string_view letter =
      Text(field == Field::kLat ? Field::kNorthSouth : Field::kEastWest);
  if (sign) {
    cell = Trimmed(cell.substr(0, cell.size() - 1));
  } else if (!letter.empty()) {
    sign = SignOfHemisphere(letter, field);
    if (!sign) {
      Fail(Cat("the hemisphere ", Excerpt(letter), " is not ",
               field == Field::kLat ? "N or S" : "E or W"));
      return std::nullopt;
    }
  }
  const std::optional<double> value = ParseFinite(header_.dialect.Plain(cell));
  // Some loggers write both a minus and the letter.
  return value && sign ? std::optional(std::copysign(*value, *sign)) : value;
}

void TableRow::Fail(std::string cause) {
  if (fault_.empty()) fault_ = std::move(cause);
}

template <size_t kCount>
std::optional<std::array<double, kCount>> TableRow::Numbers(Field first) {
  std::array<double, kCount> values{};
  std::optional<Field> bad;
  size_t empty = 0;
  Field field = first;
  for (double& value : values) {
    const std::optional<double> number = Number(field);
    value = number.value_or(0);
    if (!number && !bad) bad = field;
    if (Text(field).empty()) ++empty;
    field = field + 1;
  }
  if (!bad) return values;
  if (empty < kCount) {
    Fail(Cat(
        Excerpt(header_.names[columns_.Find(*bad)->index]), " is ",
        Text(*bad).empty() ? "empty" : Cat(Excerpt(Text(*bad)), ", which is not a finite number")));
  }
  return std::nullopt;
}

std::optional<Vec3> TableRow::Vector(Field first) {
  const std::optional<std::array<double, 3>> v = Numbers<3>(first);
  return v ? std::optional(Vec3{(*v)[0], (*v)[1], (*v)[2]}) : std::nullopt;
}

std::optional<Quat> TableRow::Rotation(bool y_up) {
  if (const std::optional<std::array<double, 4>> q = Numbers<4>(Field::kQx)) {
    const Quat rotation{(*q)[0], (*q)[1], (*q)[2], (*q)[3]};
    if (IsRotation(rotation)) return rotation;
    Fail(Cat("the quaternion's length is ", std::sqrt(Dot(rotation, rotation))));
    return std::nullopt;
  }
  const std::optional<Vec3> angles = Vector(Field::kRoll);
  if (!angles) return std::nullopt;
  const Vec3 x{1, 0, 0};
  const Vec3 y{0, 1, 0};
  const Vec3 z{0, 0, 1};
  return Quat::FromAxisAngle(y_up ? y : z, angles->z) *
         Quat::FromAxisAngle(y_up ? x : y, angles->y) *
         Quat::FromAxisAngle(y_up ? z : x, angles->x);
}

std::optional<Payload> TableRow::Placement(bool y_up) {
  const std::optional<Vec3> position_m = Vector(Field::kX);
  const std::optional<Quat> orientation = Rotation(y_up);
  if (!fault_.empty()) return std::nullopt;
  if (position_m) return PoseSample{*position_m, orientation};
  if (orientation) return OrientationSample{*orientation};
  return std::nullopt;
}

std::optional<ImuSample> TableRow::Imu() {
  ImuSample imu{Vector(Field::kGx), Vector(Field::kAx)};
  // A magnetometer is often slower than the rest, and loggers fill the rows between with NaN.
  if (!IsAmong(Lowered(Text(Field::kMx)), "nan na null")) imu.mag_ut = Vector(Field::kMx);
  if (!fault_.empty() || imu == ImuSample{}) return std::nullopt;
  return imu;
}

std::optional<GnssFix> TableRow::Fix() {
  const std::optional<std::array<double, 2>> place = Numbers<2>(Field::kLat);
  if (!place) return std::nullopt;
  GnssFix fix{.lat_deg = (*place)[0], .lon_deg = (*place)[1], .height_m = Number(Field::kHeight)};
  if (!IsOnEarth(fix)) {
    Fail(Cat("latitude ", fix.lat_deg, " and longitude ", fix.lon_deg, " are no place in degrees"));
    return std::nullopt;
  }
  // Phones write -1 for what they do not know.
  const auto known = [this](Field field) {
    const std::optional<double> value = Number(field);
    return value >= 0 ? value : std::nullopt;
  };
  fix.horizontal_sigma_m = known(Field::kHorizontalSigma);
  if (const std::optional<double> radius_m = known(Field::kAccuracy); radius_m && *radius_m > 0) {
    fix.horizontal_sigma_m = *radius_m / kAccuracyPerSigma;
  }
  fix.vertical_sigma_m = known(Field::kVerticalSigma);
  fix.hdop = known(Field::kHdop);
  fix.speed_mps = known(Field::kSpeed);
  fix.course_rad = known(Field::kCourse);
  fix.satellites = SatelliteCount(known(Field::kSatellites));
  fix.kind = FixKindNamed(Text(Field::kFixKind)).value_or(FixKind::kAutonomous);
  if (const std::optional<double> q = Number(Field::kRtklibQuality)) {
    fix.kind = KindOfRtklibQuality(*q);
  }
  if (Number(Field::kFixKind) == 0 || (fix.lat_deg == 0 && fix.lon_deg == 0)) {
    fix.kind = FixKind::kNone;
  }
  return fix;
}

}  // namespace afield
